#include "common/settings_text.h"

#include <algorithm>

#include "common/json_object.h"

namespace odh::sandbox {

sdk::Access access_around(const std::vector<sdk::PathRule>& rules, std::string_view path) {
  sdk::Access access = sdk::Access::hidden;
  for (const sdk::PathRule& rule : rules) {
    if (is_below(path, rule.path)) access = rule.access;
  }
  return access;
}

std::vector<sdk::PathRule> without_temp(std::vector<sdk::PathRule> rules) {
  std::erase_if(rules,
                [](auto& it) { return it.path == "/tmp" && it.access == sdk::Access::write; });
  return rules;
}

std::string literal(std::string path, const char* special, std::string_view program) {
  if (path.find_first_of(special) == std::string::npos) return path;
  throw std::runtime_error(std::string(program) + " would read " + path +
                           " as a pattern. Rename it, or use another backend.");
}

std::string json_array(const sdk::Strings& values) {
  std::string text = "[";
  for (const std::string& value : values) text += (text.size() > 1 ? "," : "") + value;
  return text + "]";
}

std::string json_strings(const sdk::Strings& texts) {
  sdk::Strings values(texts.size());
  std::ranges::transform(texts, values.begin(), json_string);
  return json_array(values);
}

std::string checked_json(std::string text) {
  try {
    const JsonObject parsed(text);
  } catch (const std::runtime_error&) {
    throw std::runtime_error(
        "a path in the policy is not UTF-8. Rename it, or use another backend.");
  }
  return text;
}

}  // namespace odh::sandbox
