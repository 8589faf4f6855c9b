#include "config/bash_sandbox.h"

#include <algorithm>

#include "config/document.h"
#include "config/layers.h"
#include "config/setting.h"

namespace odh::config {
namespace {

std::vector<Setting> read_block(const Json& block, const Source& source, Strings& notices) {
  if (!block.is_object()) source.fail(block.line(), "bash_sandbox must be an object: { }.");
  const Strings same_name = {"enabled", "domains", "env_whitelist", "deny_workspace_patterns",
                             "deny_binaries"};
  std::vector<Setting> settings;
  for (const auto& [name, value] : block.as_object()) {
    const std::string origin = source.origin(value.line());
    if (name == "enabled" && value.is_string() && contains({"auto", "prompt"}, value.as_string())) {
      settings.push_back({"sandbox.enabled", true, origin});
      notices.push_back(origin + ": bash_sandbox.enabled is " + quote(value.as_string()) +
                        ", which counts as true. For a way out that asks first, run `odh setup "
                        "opencode --mode tool`.");
    } else if (name == "provider") {
      settings.push_back(written_setting(*find_key("plugins.sandbox"), value, source));
    } else if (contains(same_name, name)) {
      settings.push_back(written_setting(*find_key("sandbox." + name), value, source));
    } else {
      notices.push_back(origin + ": " + quote("bash_sandbox." + name) + " is not honoured.");
    }
  }
  return settings;
}

}  // namespace

Config with_bash_sandbox(const Config& config, const Json& block, const Source& source) {
  Config result = config;
  for (Setting& setting : read_block(block, source, result.notices)) {
    if (setting.key.starts_with("sandbox.deny_") || !set_by_environment(config, setting.key)) {
      lay_over(result, std::move(setting));
    }
  }
  return result;
}

ProjectFile bash_sandbox_as_project(const Json& block, const Source& source) {
  Config config = resolve(Json::Object{}, source, Environment());
  std::vector<Setting> settings = read_block(block, source, config.notices);
  std::erase_if(settings, [](const Setting& it) { return !it.key.starts_with("sandbox."); });
  for (const Setting& setting : settings) put(config, setting);
  return {source.file, block.dump(), std::move(config.sandbox), std::move(settings)};
}

}  // namespace odh::config
