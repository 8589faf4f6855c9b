#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "access/secrets.h"

namespace odh::gateway {

/// One-time codes, each of which buys the cookie of one environment. Thread-safe.
class Codes {
 public:
  static constexpr std::int64_t kLifeMs = 60'000;

  /// `path` is where its bearer is to be sent.
  std::string issue(const std::string& environment, const std::string& path,
                    const access::Secrets& secrets, std::int64_t now_ms);

  /// The path, if the code is fresh and was issued for this environment under this token. It is
  /// spent in any case.
  std::optional<std::string> redeem(const std::string& code, const std::string& environment,
                                    const access::Secrets& secrets, std::int64_t now_ms);

 private:
  struct Grant {
    std::string environment, path;
    std::int64_t issued_at;
  };

  std::mutex mutex_;
  /// By the code's HMAC under the token, so that a reset voids them and a search's time tells
  /// nothing.
  std::map<std::string, Grant> grants_;
};

}  // namespace odh::gateway
