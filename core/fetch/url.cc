#include "fetch/url.h"

#include "base/error.h"
#include "base/number.h"
#include "egress/upstream.h"

namespace odh::fetch {
namespace {

std::string taken(char* text) {
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
  return text ? text : "";
}

std::string either_case(const Environment& env, const char* name) {
  const std::string value = env.get(to_lower(name));
  return value.empty() ? env.get(name) : value;
}

}  // namespace

Url::Url(const std::string& text) : parsed(curl_url(), curl_url_cleanup) {
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(parsed.get(), which, &value, CURLU_DEFAULT_PORT);
    return taken(value);
  };
  const bool is_valid = curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
  const auto port = static_cast<std::uint16_t>(parse_integer(part(CURLUPART_PORT)).value_or(0));
  const auto named = egress::Target::of(part(CURLUPART_HOST), port);
  if (!is_valid || !named) throw Error("its address, or one that its server gave, is not a URL.");
  target = *named;
  is_plain = part(CURLUPART_SCHEME) == "http" && target.host == "localhost";
  if (!is_plain && part(CURLUPART_SCHEME) != "https") {
    throw Error(target.host +
                " would be reached without TLS, which only localhost may. Use https.");
  }
  if (!part(CURLUPART_USER).empty()) throw Error("its URL has a login in it. Remove that.");
}

std::string Url::proxy(const Environment& env) const {
  if (target.is_loopback()) return "";
  const std::string direct = either_case(env, "NO_PROXY");
  for (const std::string_view entry : split(direct, ',')) {
    if (egress::bypasses(trim(entry), target)) return "";
  }
  return either_case(env, "HTTPS_PROXY");
}

std::string escaped(const std::string& text) {
  return taken(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
}

}  // namespace odh::fetch
