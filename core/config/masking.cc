#include "config/masking.h"

#include "base/path.h"
#include "base/text.h"

namespace odh::config {
namespace {

std::string mask_query(const std::string& text) {
  const std::size_t query = text.find('?', text.find("://"));
  return query == std::string::npos ? text : text.substr(0, query) + "?***";
}

}  // namespace

std::string mask_login(std::string_view text) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const std::size_t scheme = text.find("://");
  const std::size_t start = scheme == kNowhere ? 0 : scheme + 3;
  const std::size_t at = text.rfind('@');
  if (at == kNowhere || at < start || text.starts_with('/') || is_absolute(text))
    return std::string(text);
  const std::size_t colon = text.substr(0, at).find(':', start);
  if (colon == kNowhere && scheme == kNowhere) return std::string(text);
  const std::string_view kept = text.substr(0, colon == kNowhere ? start : colon + 1);
  return std::string(kept) + "***" + std::string(text.substr(at));
}

Json masked(std::string_view key, const Json& value) {
  const std::string name = to_lower(key);
  for (const char* word : {"secret", "token", "passw", "key", "auth", "credential"}) {
    if (name.find(word) != std::string::npos) return "***";
  }
  Json out = value.is_string() ? mask_query(mask_login(value.as_string())) : value;
  if (out.is_array()) {
    for (Json& item : out.as_array()) item = masked("", item);
  } else if (out.is_object()) {
    for (auto& [member, item] : out.as_object()) item = masked(member, item);
  }
  return out;
}

}  // namespace odh::config
