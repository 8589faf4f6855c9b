#include "gateway/codes.h"

namespace odh::gateway {

std::string Codes::issue(const std::string& environment, const std::string& path,
                         const access::Secrets& secrets, std::int64_t now_ms) {
  std::string code = access::random_secret();
  const std::lock_guard lock(mutex_);
  std::erase_if(grants_, [&](const auto& it) { return now_ms - it.second.issued_at > kLifeMs; });
  grants_[access::hmac(secrets.token, code)] = {environment, path, now_ms};
  return code;
}

std::optional<std::string> Codes::redeem(const std::string& code, const std::string& environment,
                                         const access::Secrets& secrets, std::int64_t now_ms) {
  const std::lock_guard lock(mutex_);
  const auto found = grants_.extract(access::hmac(secrets.token, code));
  if (!found || found.mapped().environment != environment ||
      now_ms - found.mapped().issued_at > kLifeMs) {
    return std::nullopt;
  }
  return found.mapped().path;
}

}  // namespace odh::gateway
