#include "resolve/defaults.h"

#include "base/path.h"
#include "config/config.h"

namespace odh::resolve {

Defaults defaults_for(System system) {
  const auto list = [&](const char* key) {
    return config::default_policy(system).at(key).as_strings();
  };
  return {list("system"),
          list("root_only"),
          list("temp"),
          list("temp_variables"),
          list("program_folders"),
          list("program_trees"),
          list("git_configs"),
          list("toolchains"),
          list("toolchain_variables"),
          list("caches"),
          list("credentials"),
          list("agent_config"),
          list("home_private"),
          list("home_start_up"),
          list("workspace_secrets"),
          list("dependency_folders"),
          list("agent_names"),
          list("root_names")};
}

const Defaults& defaults() {
  static const Defaults all = defaults_for(kSystem);
  return all;
}

Strings also_moved(Strings paths, const Environment& env) {
  const auto move = [&](std::string_view usual, std::string_view variable) {
    const std::string moved = env.path(variable);
    for (std::size_t n = 0, count = paths.size(); !moved.empty() && n < count; ++n) {
      if (is_within(paths[n], usual))
        paths.push_back(join_path(moved, relative_to(paths[n], usual)));
    }
  };
  move("~/.config", "XDG_CONFIG_HOME");
  move("~/.local/share", "XDG_DATA_HOME");
  move("~/.cargo", "CARGO_HOME");
  move("~/.gradle", "GRADLE_USER_HOME");
  move("~/.gnupg", "GNUPGHOME");
  move("~/.claude", "CLAUDE_CONFIG_DIR");
  move("~/.codex", "CODEX_HOME");
  move("~/.docker", "DOCKER_CONFIG");
  if (env.system() != System::windows) return paths;
  move("~/AppData/Roaming", "APPDATA");
  move("~/AppData/Local", "LOCALAPPDATA");
  move("C:/Windows", "SystemRoot");
  move("C:/Program Files", "ProgramFiles");
  move("C:/Program Files (x86)", "ProgramFiles(x86)");
  move("C:/ProgramData", "ProgramData");
  // Most Windows programs ignore HOME.
  if (env.path("USERPROFILE") != env.home()) move("~", "USERPROFILE");
  return paths;
}

Strings chosen_temp_folders(const Environment& env) {
  Strings folders;
  for (const std::string& name : defaults().temp_variables) {
    if (std::string path = env.path(name); !path.empty()) folders.push_back(std::move(path));
  }
  return folders;
}

}  // namespace odh::resolve
