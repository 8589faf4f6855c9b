#include "config/overrides.h"

#include <algorithm>

#include "base/path.h"
#include "config/layers.h"
#include "config/setting.h"

namespace odh::config {
namespace {

constexpr const char* kBackend = "OLS_SANDBOX";
constexpr const char* kProfile = "OLS_PROFILE";
constexpr const char* kDisable = "OPENCODE_DISABLE_SANDBOX";
constexpr const char* kReadOnly = "ODH_READ_ONLY";

void choose_backend(Config& config, const std::string& text, const Source& source) {
  Json::Array names;
  for (const std::string_view name : split(text, ',')) names.emplace_back(std::string(trim(name)));
  put(config, written_setting(*find_key("plugins.sandbox"), names, source));
}

void choose_profile(Config& config, const std::string& profile, std::string_view folder,
                    const std::string& origin) {
  config.profile = profile;
  config.profile_folder = folder;
  std::erase_if(config.settings, [](const Setting& it) {
    return it.key.starts_with("plugin.") && it.key.ends_with(".profile");
  });
  for (const std::string& name : config.plugins.sandbox) {
    config.settings.push_back(
        {"plugin." + (name == "auto" ? "*" : name) + ".profile", profile, origin});
  }
}

}  // namespace

void apply_overrides(Config& config, const Environment& env, const std::string& cwd) {
  if (const std::string names = env.get(kBackend); !names.empty()) {
    choose_backend(config, names, Source::variable(kBackend));
  }
  if (const std::string profile = env.get(kProfile); !profile.empty()) {
    choose_profile(config, profile, cwd, Source::variable(kProfile).file);
  }
  if (env.get(kReadOnly) == "1") {
    lay_over(config, written_setting(*find_key("sandbox.deny_write"), Strings{"."},
                                     Source::variable(kReadOnly)));
    config.sandbox.final_write_denials.push_back(config.sandbox.deny_write.back());
  }
  const std::string disable = to_lower(trim(env.get(kDisable)));
  if (disable == "1" || disable == "true") {
    put(config, {"sandbox.enabled", false, Source::variable(kDisable).file});
    config.sandbox.off_because = std::string(kDisable) + " is set";
  } else if (!contains({"", "0", "false"}, disable)) {
    config.notices.push_back(std::string(kDisable) + " is " + quote(disable) +
                             ", so the sandbox stays on. Only 1 and true switch it off.");
  }
}

Strings override_inputs(const Environment& env, const std::string& cwd) {
  const std::string profile = env.get(kProfile);
  return {env.get(kBackend), profile, profile.empty() ? "" : cwd, env.get(kDisable),
          env.get(kReadOnly)};
}

Config with_backend(const Config& config, const std::string& sandbox, const std::string& profile,
                    const Source& source) {
  Config result = config;
  if (!sandbox.empty() && !set_by_environment(config, "plugins.sandbox")) {
    choose_backend(result, sandbox, source);
  }
  if (!profile.empty() && config.profile.empty()) {
    choose_profile(result, profile, parent_of(source.file), source.origin(0));
  }
  return result;
}

}  // namespace odh::config
