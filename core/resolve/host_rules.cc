#include "resolve/host_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/spelling.h"
#include "base/user.h"
#include "config/srt_settings.h"
#include "policy/file_judge.h"
#include "resolve/defaults.h"
#include "resolve/digest.h"
#include "resolve/layout.h"

namespace odh::resolve {
namespace {

using policy::Effect;

void add_temp_folders(RuleList& list, const Inputs& inputs) {
  const auto why = list.reason("the temp folder (default)");
  for (const std::string& path : defaults().temp)
    list.allow_existing(path, Effect::allow_write, why);
  for (const std::string& chosen : chosen_temp_folders(inputs.env)) {
    if (!is_within(list.home(), list.resolve(chosen).real))
      list.allow_existing(chosen, Effect::allow_write, why);
  }
}

/// Every backend provides these; the entries let the guard and `odh why` know.
void add_devices(RuleList& list) {
  if (kSystem == System::windows) return;
  const auto own = list.reason("the sandbox's own devices and processes (default)");
  list.rules.paths.push_back({"/proc", Effect::allow_read, false, own});
  for (const std::string_view path : kOwnDevices)
    list.rules.paths.push_back({std::string(path), Effect::allow_write, false, own});
}

/// The paths that the grants so far make writable, the home folder and those above it aside.
Strings named_as_writable(const RuleList& list) {
  Strings paths;
  for (const policy::PathEntry& entry : list.rules.paths) {
    if (entry.effect == Effect::allow_write && !is_within(list.home(), entry.path)) {
      paths.push_back(entry.path);
    }
  }
  return paths;
}

void add_home(RuleList& list, const Inputs& inputs) {
  const auto granted = [&](Effect effect) {
    return std::ranges::any_of(list.rules.paths, [&](const policy::PathEntry& entry) {
      return entry.effect == effect && entry.path == list.home();
    });
  };
  if (is_root(list.home())) return;
  if (!granted(Effect::allow_write)) {
    const auto why = list.reason("the home folder is hidden and read-only (default)",
                                 "Add the path to sandbox.allow_read or sandbox.allow_write in "
                                 "odh's config.");
    list.rules.paths.push_back(
        {list.home(), granted(Effect::allow_read) ? Effect::deny_write : Effect::deny_read, false,
         why});
    return;
  }
  const auto runs = list.reason(policy::host_runs_it().rule, policy::host_runs_it().remedy);
  for (const Strings* names : {&defaults().root_names, &defaults().agent_names}) {
    for (const std::string& name : *names) list.deny("~/" + name, Effect::deny_write, runs);
  }
  if (inputs.workspace != list.home()) return;
  for (const std::string& path : defaults().home_start_up)
    list.deny(path, Effect::deny_write, runs);
  const auto personal = list.reason("personal data in the home folder (default)",
                                    "Add \"!{}\" to sandbox.deny_read in odh's config.");
  for (const std::string& path : defaults().home_private)
    list.deny(path, Effect::deny_read, personal);
}

void add_toolchains(RuleList& list, const Inputs& inputs, const Strings& writable) {
  const auto why = list.reason("toolchains are read-only (default)",
                               "Install it outside the sandbox, or add {} to sandbox.allow_write "
                               "in odh's config.");
  const auto add = [&](std::string_view path, bool readable) {
    const ResolvedPath resolved = list.resolve(path);
    const auto holds = [&](const std::string& folder) { return is_within(resolved.real, folder); };
    if (resolved.type == FileType::missing || is_within(list.home(), resolved.real) ||
        list.is_usual_temp(resolved.real) || std::ranges::any_of(writable, holds)) {
      return;
    }
    if (readable) list.allow(resolved, Effect::allow_read, why);
    // The host runs what is in them, also where they lie in the temp folder.
    list.deny(path, Effect::deny_write, why);
  };
  for (const std::string& path : also_moved(defaults().toolchains, inputs.env)) add(path, true);
  for (const std::string& name : defaults().toolchain_variables) {
    if (const std::string path = inputs.env.path(name); !path.empty()) add(path, true);
  }
  for (const std::string& folder : path_list(inputs.env.get("PATH"))) {
    const std::string name = folded(name_of(folder.substr(0, folder.find_last_not_of('/') + 1)));
    const bool holds_programs = name.ends_with("bin") || name == "shims" ||
                                (kSystem == System::windows && name == "scripts");
    if (is_absolute(folder)) add(folder, holds_programs);
  }
}

void add_caches(RuleList& list, const Inputs& inputs, const Strings& writable) {
  const auto why = list.reason("a tool cache, private to this project (default)");
  const std::string folder = list.resolve(project_folder(inputs.locations, inputs.workspace)).real;
  for (const std::string& path : defaults().caches) {
    const ResolvedPath resolved = list.resolve(path);
    const auto holds = [&](const std::string& other) { return is_within(resolved.real, other); };
    const bool is_folder = resolved.type == FileType::missing || resolved.type == FileType::folder;
    if (!is_folder || std::ranges::any_of(writable, holds) || list.is_usual_temp(resolved.real) ||
        is_within(list.home(), resolved.real)) {
      continue;
    }
    std::string name = path.substr(2);
    std::ranges::replace(name, '/', '-');
    if (list.allow(resolved, Effect::allow_write, why))
      list.sources[resolved.real] = join_path(folder, name);
  }
}

}  // namespace

std::string project_folder(const Locations& locations, const std::string& workspace) {
  std::string label(name_of(workspace).substr(0, 40));
  // The cut may fall inside a character, and only Linux takes such a name.
  if (kSystem != System::gnu_linux) label = valid_utf8(label);
  return locations.cache_dir + "/projects/" + label + "-" + to_hex(sha256(workspace)).substr(0, 32);
}

void add_default_rules(RuleList& list, const Inputs& inputs) {
  list.allow(list.resolve(inputs.workspace), Effect::allow_write,
             list.reason("the workspace (default)"));
  const Strings writable = named_as_writable(list);
  add_home(list, inputs);
  add_temp_folders(list, inputs);
  const auto system = list.reason("a system folder (default)");
  for (const std::string& path : also_moved(defaults().system, inputs.env)) {
    list.allow_existing(path, Effect::allow_read, system);
  }
  if (kSystem == System::macos) {
    // resolve_path knows where these lead without looking, and commands have to look.
    for (const std::string name : {"/tmp", "/var", "/etc"}) list.links[name] = "private" + name;
  }
  add_devices(list);
  add_toolchains(list, inputs, writable);
  add_caches(list, inputs, writable);
  const auto hooks = list.reason(policy::host_runs_it().rule, policy::host_runs_it().remedy);
  for (const std::string& path : also_moved(defaults().agent_config, inputs.env))
    list.deny(path, Effect::deny_write, hooks);
  const auto secret =
      list.reason("credentials are hidden (default)",
                  "Do this outside the sandbox. To let every command read it, add \"!{}\" to "
                  "sandbox.deny_read and {} to sandbox.allow_read in odh's config.");
  for (const std::string& path : also_moved(defaults().credentials, inputs.env))
    list.deny(path, Effect::deny_read, secret);
}

void add_own_files(RuleList& list, const Inputs& inputs) {
  const auto why = list.reason("odh's own files are out of reach (built in)",
                               "No rule can allow this. Do it outside the sandbox.");
  // Another odh, started without the XDG variables, would use the usual places.
  Environment plain;
  plain.set("HOME", inputs.locations.home);
  const Locations usual = Locations::from(plain);
  for (const Locations* places : {&inputs.locations, &usual}) {
    for (const std::string* folder :
         {&places->state_dir, &places->cache_dir, &places->config_dir}) {
      list.deny(*folder, Effect::deny_read, why, true);
    }
    list.deny(places->data_dir, Effect::deny_write, why, true);
    if (usual == inputs.locations) break;
  }
  const Install& install = Install::current();
  Strings fixed = inputs.config.plugins.dirs;
  fixed.insert(fixed.end(), {install.plugin_dir(), install.share_dir(), install.libexec_dir(),
                             install.bin_dir() + "/odh" + kProgramSuffix});
  fixed.push_back(config::srt_settings_file(inputs.locations.home));
  if (!inputs.config.file.empty()) fixed.push_back(inputs.config.file);
  for (const std::string& path : fixed) list.deny(path, Effect::deny_write, why, true);
  // The guard starts from here, and a nested `odh run` can say why it does not.
  list.allow_existing(install.libexec_dir(), Effect::allow_read, why);
  list.allow_existing(install.bin_dir() + "/odh" + kProgramSuffix, Effect::allow_read, why);
}

void add_root_rules(RuleList& list, index::IndexPool& indexes) {
  const auto closed_to_others = [] {
    const auto choose = [](std::span<const std::string_view> names, FileType type) {
      std::string path = "/etc";
      for (const std::string_view name : names) path = join_path(path, name);
      const bool closed = type != FileType::link && is_closed_to_others(path);
      return index::Choice{closed, !closed};
    };
    return index::Filter{choose, true};
  };
  const auto why = list.reason("only root may read it (default)",
                               "Add \"!{}\" to sandbox.deny_read in odh's config.");
  for (const std::string& path : defaults().root_only) list.deny(path, Effect::deny_read, why);
  const index::Snapshot closed =
      indexes.get(plain_spelling("/etc"), "closed", closed_to_others)->current();
  for (const index::Found& found : *closed) list.deny(found.path, Effect::deny_read, why);
}

}  // namespace odh::resolve
