#pragma once

#include "gateway/session.h"

namespace odh::gateway {

/// Serves each environment's OpenCode at ID.localhost on the server's port, from one thread.
/// Thread-safe.
class Gateway {
 public:
  Gateway(std::uint16_t port, const CurrentToken& current_token, Dial dial);
  ~Gateway() { loop_.stop(); }

  /// As http::Diversion.
  void divert(std::string_view host, Fd& socket, std::string_view received);

  /// A link that signs one browser in to the environment and leads to `path`, once and for a
  /// minute. Throws UsageError if that is not the path of a URL.
  std::string link(const std::string& environment, const std::string& path,
                   const access::Secrets& secrets);

 private:
  egress::Loop loop_;
  Shared shared_;
  Visits visits_;
};

}  // namespace odh::gateway
