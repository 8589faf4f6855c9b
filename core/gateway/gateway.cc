#include "gateway/gateway.h"

#include <algorithm>

#include "access/rules.h"
#include "base/clock.h"
#include "base/error.h"

namespace odh::gateway {

Gateway::Gateway(std::uint16_t port, const CurrentToken& current_token, Dial dial)
    : shared_{loop_, port, current_token, {}, {}, {loop_, std::move(dial)}},
      visits_(loop_, current_token) {}

void Gateway::divert(std::string_view host, Fd& socket, std::string_view received) {
  const std::string environment = access::environment_of_host(host, shared_.port);
  if (environment.empty()) return;
  const std::string token = shared_.current_token();
  loop_.enter_for(environment, [&] {
    visits_.add(token, serve(shared_, environment, std::move(socket), std::string(received)));
  });
}

std::string Gateway::link(const std::string& environment, const std::string& path,
                          const access::Secrets& secrets) {
  constexpr std::size_t kLongest = 8192;
  if (!path.starts_with('/') || path.size() > kLongest ||
      std::ranges::any_of(path, [](unsigned char c) { return c <= ' ' || c > '~'; })) {
    throw UsageError("path must start with / and be percent-encoded");
  }
  return secrets.environment_origin(environment).append(kEntrance) +
         shared_.codes.issue(environment, path, secrets, unix_time_ms());
}

}  // namespace odh::gateway
