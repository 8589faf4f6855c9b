#include "egress/upstream.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "egress/http_head.h"

namespace odh::egress {
namespace {

std::string percent_decode(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto escaped = text[i] == '%' && i + 2 < text.size()
                             ? parse_number(text.substr(i + 1, 2), 16)
                             : std::nullopt;
    bytes += escaped ? static_cast<char>(*escaped) : text[i];
    if (escaped) i += 2;
  }
  return bytes;
}

}  // namespace

Upstream Upstream::parse(std::string_view url) {
  if (const std::size_t end = url.find("://"); end != url.npos) {
    if (to_lower(url.substr(0, end)) != "http") {
      throw Error(
          "the upstream proxy is not an http:// proxy, the only kind that odh speaks to. "
          "Set sandbox.upstream_proxy to its http:// address");
    }
    url.remove_prefix(end + 3);
  }
  std::string authorization;
  if (const std::size_t at = url.rfind('@'); at != url.npos) {
    const std::string_view login = url.substr(0, at);
    const char* missing_colon = login.find(':') == login.npos ? ":" : "";
    authorization =
        "Proxy-Authorization: Basic " + base64(percent_decode(login) + missing_colon) + "\r\n";
    url.remove_prefix(at + 1);
  }
  const auto target = Target::parse(url.substr(0, url.find('/')), 80);
  if (!target) {
    throw Error(
        "the upstream proxy's address has no valid host and port. "
        "Set sandbox.upstream_proxy as in http://proxy.example.com:3128");
  }
  return {*target, authorization};
}

bool bypasses(std::string_view entry, const Target& target) {
  entry = trim(entry);
  if (entry == "*") return true;
  if (const std::size_t slash = entry.find('/'); slash != entry.npos) {
    const std::string_view first = entry.substr(0, slash);
    const std::uint64_t bits = parse_number(entry.substr(slash + 1)).value_or(UINT64_MAX);
    return target.address && Address::parse(first) && bits <= 128 &&
           AddressRange(first, static_cast<int>(bits)).contains(*target.address);
  }
  const bool subdomains_only = entry.starts_with("*.");
  if (subdomains_only || entry.starts_with('.')) entry.remove_prefix(entry.find('.') + 1);
  const auto named = Target::parse(entry, target.port);
  if (!named || named->port != target.port) return false;
  if (named->host == target.host) return !subdomains_only;
  return !target.address && target.host.ends_with("." + named->host);
}

std::optional<Upstream> upstream_for(const config::Sandbox& settings, const Target& target) {
  const auto covers = [&](const std::string& entry) { return bypasses(entry, target); };
  if (settings.upstream_proxy.empty() || target.is_localhost_name() ||
      (target.address && is_this_host(*target.address, {})) ||
      std::ranges::any_of(settings.upstream_bypass, covers)) {
    return std::nullopt;
  }
  return Upstream::parse(settings.upstream_proxy);
}

}  // namespace odh::egress
