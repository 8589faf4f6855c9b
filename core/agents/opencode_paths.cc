#include "agents/opencode_paths.h"

#include "base/files.h"
#include "base/locations.h"
#include "base/path.h"

namespace odh::agents {
namespace {

std::string own_folder(const Environment& env, const char* variable, const char* usual) {
  const std::string moved = env.path(variable);
  return (moved.empty() ? env.home() + usual : moved) + "/opencode";
}

std::string data_folder(const Environment& env) {
  return own_folder(env, "XDG_DATA_HOME", "/.local/share");
}

/// They go first, so that the user's own entries can lift them.
void prepend(config::Entries& entries, const Strings& paths, const std::string& origin) {
  config::Entries added;
  for (const std::string& path : paths) {
    if (!path.empty()) added.push_back({path, "default: " + origin});
  }
  entries.insert(entries.begin(), added.begin(), added.end());
}

/// Where a command could put a program that OpenCode would then start, as in an active virtualenv.
Strings programs_on_path(const Environment& env, const std::string& directory,
                         const std::string& workspace) {
  Strings programs;
  for (const std::string& entry : path_list(env.get("PATH"))) {
    const std::string folder = absolute_path(entry, directory);
    if (!is_within(folder, workspace) && !is_within(resolve_path(folder).real, workspace)) continue;
    for (const char* name :
         {"git",       "rg",       "sh",    "bash", "zsh",      "env",     "ps",
          "tar",       "unzip",    "ssh",   "gh",   "opencode", "odh",     "open",
          "osascript", "xdg-open", "xclip", "xsel", "wl-copy",  "wl-paste"}) {
      programs.push_back(join_path(folder, name) + kProgramSuffix);
    }
  }
  return programs;
}

}  // namespace

void add_opencode_paths(config::Sandbox& settings, const Environment& env,
                        const OpenCodeConfig& files, const std::string& directory,
                        const std::string& workspace) {
  const std::string home = env.home(), config = opencode_config_dir(env), data = data_folder(env);

  Strings loaded = files.named_files(home, directory);
  // A package that is its own plugin could not be worked on at all.
  std::erase_if(loaded, [&](const std::string& path) { return is_within(workspace, path); });
  loaded.insert(loaded.end(),
                {config, data, home + "/.opencode", env.path("OPENCODE_CONFIG"),
                 env.path("OPENCODE_CONFIG_DIR"), env.path("OPENCODE_TUI_CONFIG"),
                 env.path("XDG_CACHE_HOME").empty() ? "" : own_folder(env, "XDG_CACHE_HOME", "")});
  for (const std::string& folder : folders_down_to(directory)) {
    for (const char* name : {"tui.json", "tui.jsonc"}) loaded.push_back(join_path(folder, name));
    // OpenCode looks above the project too, where the temp folder may be.
    if (is_within(folder, workspace)) continue;
    for (const char* name : {"opencode.json", "opencode.jsonc", ".opencode"}) {
      loaded.push_back(join_path(folder, name));
    }
  }
  prepend(settings.deny_write, loaded, "OpenCode loads it as code or config");
  prepend(settings.deny_write, programs_on_path(env, directory, workspace),
          "it is on OpenCode's PATH, and would run outside the sandbox");

  prepend(settings.deny_read,
          {own_folder(env, "XDG_STATE_HOME", "/.local/state"), config + "/service.json",
           data + "/opencode.db", data + "/opencode.db-wal", data + "/log"},
          "it holds OpenCode's passwords and logins");

  Strings shown = {data + "/tool-output", data + "/shell",          config + "/skill",
                   config + "/skills",    home + "/.claude/skills", home + "/.agents/skills"};
  // OpenCode makes the first two when it needs them, and only a folder that exists can be shown.
  make_folders(shown[0]);
  make_folders(shown[1]);
  std::erase_if(shown, [](auto& path) { return file_type(path) == FileType::missing; });
  prepend(settings.allow_read, shown, "OpenCode points the model to it");
}

bool is_plan_file(const std::string& path, const Environment& env, const std::string& workspace) {
  const Strings folders = {workspace + "/.opencode/plans",
                           resolve_path(env.home()).real + "/.opencode/plan",
                           resolve_path(data_folder(env)).real + "/plans"};
  return path.ends_with(".md") && contains(folders, parent_of(path));
}

}  // namespace odh::agents
