#include "config/layers.h"

#include <algorithm>

#include "config/keys.h"
#include "config/setting.h"

namespace odh::config {
namespace {

/// Lists that are empty by default add up. The others say all that is allowed.
bool adds_up(const Key& key) {
  return key.shape == Key::Shape::list && key.fallback.is_array() &&
         key.fallback.as_array().empty() && key.variables.empty();
}

}  // namespace

void put(Config& config, Setting setting) {
  const Key& key = *find_key(setting.key);
  key.store(config, setting);
  setting = shown(key, std::move(setting));
  const auto place = std::ranges::find(config.settings, setting.key, &Setting::key);
  if (place == config.settings.end()) {
    config.settings.push_back(std::move(setting));
  } else {
    *place = std::move(setting);
  }
}

void lay_over(Config& config, Setting setting) {
  const auto below = std::ranges::find(config.settings, setting.key, &Setting::key);
  if (below != config.settings.end() && adds_up(*find_key(setting.key))) {
    Json::Array& items = setting.value.as_array();
    items.insert(items.begin(), below->value.as_array().begin(), below->value.as_array().end());
    setting.item_origins.insert(setting.item_origins.begin(), below->item_origins.begin(),
                                below->item_origins.end());
  }
  put(config, std::move(setting));
}

bool set_by_environment(const Config& config, std::string_view key) {
  const auto setting = std::ranges::find(config.settings, key, &Setting::key);
  return setting != config.settings.end() && setting->origin.starts_with("environment (");
}

std::optional<Config> for_mcp_server(const Config& config, std::string_view name) {
  const auto section = config.mcp.find(to_lower(name));
  if (section == config.mcp.end()) return std::nullopt;
  Config own = config;
  for (const Setting& setting : section->second) {
    if (setting.key == "sandbox.enabled" && set_by_environment(config, setting.key)) continue;
    lay_over(own, setting);
  }
  return own;
}

}  // namespace odh::config
