#include "environments/agent_config.h"

#include <algorithm>
#include <optional>

namespace odh::environments {
namespace {

bool is_among(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) != 0;
}

// In the spellings of both major versions.
constexpr std::string_view kShared =
    "model small_model provider providers enabled_providers disabled_providers agent agents "
    "command "
    "commands permission permissions compaction share username";
/// Below these, any text may be a secret, except under the harmless keys.
constexpr std::string_view kGuarded = "provider providers options settings headers request body";
constexpr std::string_view kHarmless =
    "npm package name id modelID api baseURL endpoint region project location resourceName "
    "apiVersion env whitelist blacklist family status release_date input output field type effort "
    "include reasoningEffort reasoningSummary textVerbosity";

bool is_variable(std::string_view text) {
  if (text.starts_with("Bearer ")) text.remove_prefix(7);
  return text.starts_with("{env:") && text.find('}') == text.size() - 1;
}

/// A URL without its user, password and query. Other text stays.
std::string without_login(std::string url) {
  const std::size_t scheme = url.find("://");
  if (scheme == std::string::npos) return url;
  url = url.substr(0, url.find_first_of("?#", scheme));
  const std::size_t host = scheme + 3, login = url.rfind('@', url.find('/', host));
  return login == std::string::npos || login < host ? url : url.erase(host, login + 1 - host);
}

struct Place {
  std::string path, key;
  bool guarded = false;
};

std::optional<Json> shared_part(const Json& value, const Place& place, Strings& withheld) {
  if (value.is_object()) {
    Json::Object kept;
    for (const auto& [key, member] : value.as_object()) {
      const Place below{place.path + "." + key, place.key == "headers" ? "" : key,
                        place.guarded || is_among(kGuarded, key)};
      if (auto part = shared_part(member, below, withheld))
        kept.emplace_back(key, std::move(*part));
    }
    return kept;
  }
  if (value.is_array()) {
    Json::Array kept;
    for (const Json& item : value.as_array()) {
      if (auto part = shared_part(item, place, withheld)) kept.push_back(std::move(*part));
    }
    return kept.size() == value.as_array().size() ? std::optional<Json>(kept) : std::nullopt;
  }
  if (!value.is_string() || is_variable(value.as_string())) return value;
  const std::string& text = value.as_string();
  std::optional<std::string> kept;
  if (text.find("{file:") == std::string::npos &&
      (!place.guarded || is_among(kHarmless, place.key)))
    kept = place.guarded ? without_login(text) : text;
  if (kept != text && !contains(withheld, place.path)) withheld.push_back(place.path);
  return kept ? std::optional<Json>(*kept) : std::nullopt;
}

void merge(Json& into, const std::string& key, const Json& value) {
  Json::Object& members = into.as_object();
  const auto old = std::ranges::find(members, key, &Json::Object::value_type::first);
  if (old == members.end()) {
    members.emplace_back(key, value);
  } else if (old->second.is_object() && value.is_object()) {
    for (const auto& [name, member] : value.as_object()) merge(old->second, name, member);
  } else {
    old->second = value;
  }
}

}  // namespace

void SharedConfig::add(const Json& document) {
  for (const auto& [key, value] : document.as_object()) {
    if (!is_among(kShared, key)) continue;
    if (const auto part = shared_part(value, {key, key, is_among(kGuarded, key)}, withheld))
      merge(settings, key, *part);
  }
}

}  // namespace odh::environments
