#include "config/config.h"

namespace odh::config {

const char* const kExampleJson =
#include "odh.example.json.inc"
    ;

const char* const kExampleIni =
#include "odh.example.ini.inc"
    ;

namespace {

Json policy_with(std::string_view section) {
  const Json whole = parse_json(
#include "default-policy.json.inc"
  );
  Json::Object lists;
  for (const auto& [key, common] : whole.as_object()) {
    if (!common.is_array()) continue;
    Json::Array items = common.as_array();
    if (const Json* own = whole.at(section).find(key)) {
      items.insert(items.end(), own->as_array().begin(), own->as_array().end());
    }
    lists.emplace_back(key, std::move(items));
  }
  return lists;
}

}  // namespace

const Json& default_policy(System system) {
  if (system == System::windows) {
    static const Json windows = policy_with("windows");
    return windows;
  }
  if (system == System::macos) {
    static const Json macos = policy_with("macos");
    return macos;
  }
  static const Json gnu_linux = policy_with("linux");
  return gnu_linux;
}

}  // namespace odh::config
