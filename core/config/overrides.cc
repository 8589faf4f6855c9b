#include "config/overrides.h"

#include <algorithm>

#include "config/keys.h"
#include "config/setting.h"

namespace odh::config {
namespace {

constexpr const char* kBackend = "OLS_SANDBOX";
constexpr const char* kProfile = "OLS_PROFILE";

std::string origin_of(const std::string& variable) {
  return "environment (" + variable + ")";
}

void override_backend(Config& config, const std::string& text) {
  Json::Array names;
  for (const std::string_view name : split(text, ',')) names.emplace_back(std::string(trim(name)));
  const Key& key = *find_key("plugins.sandbox");
  Setting setting = written_setting(key, names, {kBackend});
  setting.origin = origin_of(kBackend);
  std::ranges::fill(setting.item_origins, setting.origin);
  key.store(config, setting);
  *std::ranges::find(config.settings, setting.key, &Setting::key) = setting;
}

}  // namespace

void apply_overrides(Config& config, const Environment& env, const std::string& cwd) {
  if (const std::string names = env.get(kBackend); !names.empty()) override_backend(config, names);
  config.profile = env.get(kProfile);
  if (config.profile.empty()) return;
  config.profile_folder = cwd;
  std::erase_if(config.settings, [](const Setting& it) {
    return it.key.starts_with("plugin.") && it.key.ends_with(".profile");
  });
  for (const std::string& name : config.plugins.sandbox) {
    config.settings.push_back({"plugin." + (name == "auto" ? "*" : name) + ".profile",
                               config.profile, origin_of(kProfile)});
  }
}

Strings override_inputs(const Environment& env, const std::string& cwd) {
  const std::string profile = env.get(kProfile);
  return {env.get(kBackend), profile, profile.empty() ? "" : cwd};
}

}  // namespace odh::config
