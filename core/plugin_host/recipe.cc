#include "plugin_host/recipe.h"

#include <odh/sandbox.h>

#include "base/path.h"

namespace odh::plugin_host {
namespace {

/// A profile is a file if it looks like one, and otherwise a name such as "owner/pack".
std::string locate_profile(const std::string& profile, std::string_view folder,
                           const Environment& env) {
  if (profile.starts_with("~/")) return absolute_path(profile.substr(2), env.home());
  std::string path = absolute_path(profile, folder);
  const bool is_file =
      profile.starts_with('.') || profile.ends_with(".json") || profile.ends_with(".jsonc") ||
      (profile.find('/') != std::string::npos && resolve_path(path).type == FileType::file);
  return is_file ? path : profile;
}

}  // namespace

Recipe recipe_for(const PluginFile& file, const config::Config& config, const Environment& env) {
  const auto section = config.plugin.find(file.about.name);
  Json settings = section == config.plugin.end() ? Json(Json::Object{}) : section->second;
  const Json* written = settings.find("profile");
  std::string profile;
  if (file.about.offers(ODH_SANDBOX_ID) && !config.profile.empty()) {
    profile = locate_profile(config.profile, config.profile_folder, env);
  } else if (written != nullptr && written->is_string() && !written->as_string().empty()) {
    profile = locate_profile(written->as_string(), parent_of(config.file), env);
  }
  const auto search = ProgramSearch::for_plugin(file.about.name, env);
  if (profile.empty()) return {file, settings.dump(), search};
  std::erase_if(settings.as_object(), [](const auto& it) { return it.first == "profile"; });
  settings.as_object().emplace_back("profile", profile);
  return {file, settings.dump(), search, stamp_of(profile).changed_ns};
}

}  // namespace odh::plugin_host
