#include "agents/opencode_config.h"
#include "base/files.h"
#include "base/path.h"
#include "protocol/rendezvous.h"
#include "setup/changes.h"
#include "setup/opencode_permissions.h"
#include "setup/setup.h"

namespace odh::setup {
namespace {

std::string spec_of(const Json& item) {
  const auto entries = agents::plugin_entries(Json::Object{{"plugin", Json::Array(1, item)}});
  return entries.empty() ? "" : entries.front().spec;
}

bool is_our_entry(const Json& item) {
  return agents::is_odh_plugin(spec_of(item));
}

bool is_wrapper(const std::string& shell) {
  return with_slashes(shell).find("/libexec/odh/shell/") != std::string::npos;
}

/// The files of the global config that exist, strongest first; or the one to create.
Strings global_files(const Environment& env) {
  const std::string folder = agents::opencode_config_dir(env);
  Strings files;
  for (const std::string& file : agents::opencode_user_files(env)) {
    if (parent_of(file) == folder && file_type(file) != FileType::missing) {
      files.insert(files.begin(), file);
    }
  }
  // Only V1 reads config.json.
  if (files.empty() || name_of(files[0]) == "config.json") {
    files.insert(files.begin(), folder + "/opencode.json");
  }
  return files;
}

/// The file that decides the first of `paths` that any file has. A key added to another file
/// would lose to that one, or displace it.
Document& deciding(Changes& changes, const Strings& files, const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    for (const std::string& file : files) {
      if (changes.open(file).get(path)) return changes.open(file);
    }
  }
  return changes.open(files.front());
}

Path entry_path(const Document& document) {
  const bool in_v2 =
      document.get({"plugins", kOurs}) || (document.get({"plugins"}) && !document.get({"plugin"}));
  return {in_v2 ? "plugins" : "plugin", kOurs};
}

Path options_path(const Document& document) {
  const Path entry = entry_path(document);
  return entry + (document.get(entry).value_or(Json()).is_object() ? "options" : "1");
}

void add_entry(Document& document, const std::string& folder, const std::string& mode) {
  const Path entry = entry_path(document);
  const Json there = document.get(entry).value_or(Json());
  const Json options = Json::Object{{"mode", mode}};
  if (there.is_array() || there.is_object()) {
    document.set(entry + (there.is_array() ? "0" : "package"), folder);
    document.set(options_path(document) + "mode", mode);
  } else if (entry[0] == "plugins") {
    document.set(entry, Json::Object{{"package", folder}, {"options", options}});
  } else {
    document.set(entry, Json::Array{folder, options});
  }
}

/// For a wrapper that the journal does not know of, as in a config from another machine.
void drop_wrapper(Document& shells, Document& plugins) {
  if (!is_wrapper(shells.text_at({"shell"}))) return;
  if (const std::string own = plugins.text_at(options_path(plugins) + "shell"); !own.empty()) {
    shells.set({"shell"}, own);
  } else {
    shells.erase({"shell"});
  }
}

struct GlobalConfig {
  explicit GlobalConfig(const Context& context)
      : changes(context.journal("opencode"), is_our_entry),
        files(global_files(context.env)),
        plugins(deciding(changes, files,
                         {{"plugin", kOurs}, {"plugins", kOurs}, {"plugin"}, {"plugins"}})),
        shells(deciding(changes, files, {{"shell"}})) {}

  Changes changes;
  Strings files;
  Document &plugins, &shells;
};

}  // namespace

Outcome set_up_opencode(const Context& context, const std::string& mode) {
  GlobalConfig global(context);
  Document& plugins = global.plugins;
  Outcome outcome{.mode = mode};
  if (mode.empty()) {
    outcome.mode = plugins.text_at(options_path(plugins) + "mode") == "tool" ? "tool" : "wrap";
  }
  add_entry(plugins, context.install.share_dir() + "/opencode", outcome.mode);
  const Path own_shell = options_path(plugins) + "shell";
  global.changes.revert({"permission"});
  global.changes.revert({"permissions"});
  if (outcome.mode == "tool") {
    global.changes.revert({"shell"});
    drop_wrapper(global.shells, plugins);
    global.changes.revert(own_shell);
    permit_sandboxed_tool(deciding(global.changes, global.files,
                                   {{"permissions"}, {"permission", "bash"}, {"permission"}}));
  } else {
    if (const std::string shell = global.shells.text_at({"shell"});
        !shell.empty() && !is_wrapper(shell)) {
      plugins.set(own_shell, shell);
      outcome.notes.push_back("Your shell, " + shell + ", now runs inside the sandbox.");
    }
    global.shells.set({"shell"}, protocol::agent_shell());
  }
  outcome.changed = global.changes.save(false);
  outcome.notes.emplace_back("Restart OpenCode. `odh doctor` verifies that it loads the plugin.");
  return outcome;
}

Outcome undo_opencode(const Context& context) {
  GlobalConfig global(context);
  if (global.changes.has_journal()) {
    global.changes.revert();
  } else {
    drop_wrapper(global.shells, global.plugins);
    const Path entry = entry_path(global.plugins);
    if (spec_of(global.plugins.get(entry).value_or(Json())).ends_with("/share/odh/opencode")) {
      global.plugins.erase(entry);
    }
  }
  Outcome outcome{global.changes.save(true)};
  if (global.plugins.get(entry_path(global.plugins))) {
    outcome.notes.emplace_back("odh's plugin was in OpenCode's config before setup, and stays.");
  }
  return outcome;
}

}  // namespace odh::setup
