#include <odh/approval.h>

#include <algorithm>
#include <cstdio>

#include "access/token_file.h"
#include "base/files.h"
#include "base/path.h"
#include "base/private_file.h"
#include "base/random.h"
#include "cli/doctor.h"
#include "cli/services.h"
#include "config/project.h"
#include "egress/upstream.h"
#include "runs/choice.h"
#include "runs/project_settings.h"

namespace odh::cli {
namespace {

using enum Finding::Status;
using plugin_host::PluginFile;

void check_config(const Examination& at, Findings& found) {
  found.push_back(
      {"config", ok, at.config.file.empty() ? "no file: the defaults" : at.config.file});
  if (!at.config.imported.empty()) found.push_back({"srt settings", ok, at.config.imported});
  for (const std::string& notice : at.config.notices) found.push_back({"config", warning, notice});
}

void check_project(const Examination& at, Findings& found) {
  if (const auto project = config::load_project(at.workspace, at.invocation.locations.home)) {
    found.push_back({"project config", ok, project->file});
  }
}

void check_state_folder(const Examination& at, Findings& found) {
  const std::string& folder = at.invocation.locations.state_dir;
  make_folders(folder);
  const std::string probe = join_path(folder, to_hex(random_bytes(8)));
  if (create_private_file(probe, IfExists::fail)) {
    std::remove(probe.c_str());
    found.push_back({"state folder", ok, folder});
  } else {
    found.push_back({"state folder", failed, "cannot write in " + folder,
                     "Make it a folder of your own, or point XDG_STATE_HOME elsewhere."});
  }
}

void check_token(const Examination& at, Findings& /*found*/) {
  const Locations& locations = at.invocation.locations;
  if (file_type(locations.token_file()) != FileType::missing) access::read_token(locations);
}

void check_upstream_proxy(const Examination& at, Findings& /*found*/) {
  const std::string& url = at.config.sandbox.upstream_proxy;
  if (!url.empty()) egress::Upstream::parse(url);
}

void check_plugin_settings(const Examination& at, Findings& found) {
  for (const std::string& folder : at.config.plugins.dirs) {
    if (resolve_path(folder).type == FileType::folder && can_list(folder)) continue;
    found.push_back({"plugins.dirs", warning, folder + " is not a readable folder",
                     "Create it, or take it out of the config."});
  }
  for (const auto& section : at.config.plugin) {
    const std::string& name = section.first;
    if (std::ranges::any_of(at.plugins, [&](auto& it) { return it.about.name == name; })) continue;
    found.push_back({"plugin." + name, warning, "no plugin has this name, so nothing reads it",
                     "Install the plugin, or correct the name."});
  }
}

void check_plugin_files(const Examination& at, Findings& found) {
  for (const PluginFile& file : at.plugins) {
    const std::string name = "plugin " + file.about.name;
    if (file.state != PluginFile::State::ok) {
      found.push_back({name, failed, file.path + ": " + file.about.problem, file.about.fix});
    } else if (file.probe && !file.probe->works) {
      found.push_back({name, warning, file.probe->detail, file.probe->fix});
    } else {
      found.push_back({name, ok, file.probe ? file.probe->detail : file.path});
    }
  }
}

approvals::ProjectSandbox project_of(const Examination& at, Services& services) {
  return runs::project_settings(services.approvals,
                                std::make_shared<const config::Config>(at.config),
                                at.invocation.env, at.workspace);
}

void check_sandbox(const Examination& at, Findings& found) {
  if (!at.config.sandbox.enabled) {
    found.push_back(
        {"sandbox", warning,
         "switched off, because " + at.config.sandbox.off_because + ": commands run unconfined",
         "Change or remove that setting."});
    return;
  }
  const Invocation& call = at.invocation;
  Services services(call.locations);
  const auto project = project_of(at, services);
  resolve::Resolver resolver;
  runs::Choice choice;
  choice.make(at.host, resolver,
              {at.config, *project.settings, call.env, call.locations, at.workspace},
              at.backend_env, {});
  const std::string& name = choice.backend->name();
  found.push_back(
      {"sandbox", ok,
       "commands run in " + name +
           (runs::uses_profile(*choice.backend) ? ", whose profile replaces the default policy"
                                                : "")});
  for (const runs::Need& gap : choice.gaps) {
    found.push_back(
        {"unenforced", warning, gap.name + ": " + name + " does not enforce " + gap.rule});
  }
}

/// Hiding a file does not hide what git has stored of it.
void check_hidden_files(const Examination& at, Findings& found) {
  const Invocation& call = at.invocation;
  Services services(call.locations);
  const auto project = project_of(at, services);
  if (is_root(at.workspace) || !project.settings->enabled) return;
  const resolve::FilePolicy files = resolve::Resolver().resolve(
      {at.config, *project.settings, call.env, call.locations, at.workspace});
  for (const Strings* notices : {&project.notices, &files.notices}) {
    for (const std::string& notice : *notices) found.push_back({"policy", warning, notice});
  }
  for (const protocol::Cover& cover : files.layout.covers) {
    if (!cover.tracked) continue;
    found.push_back({"hidden file", warning,
                     cover.path + " is tracked: git holds its content, and `git show` in the "
                                  "sandbox can print what was committed",
                     "Replace the secrets in it, and take it out of git's history."});
  }
}

void check_approval(const Examination& at, Findings& found) {
  const Strings& names = at.config.plugins.approval;
  for (const std::string& name : names) {
    at.host.open(at.config, name, ODH_APPROVAL_ID, at.backend_env);
  }
  found.push_back(
      {"approvals", ok, names.empty() ? "all denied" : "decided by " + join(names, ", ")});
}

/// `odh run` needs none, so none is no failure.
void check_runtime(const Examination& at, Findings& found) {
  if (kSystem != System::gnu_linux) return;
  try {
    const auto engine = at.host.select_runtime(at.config, at.backend_env, false);
    found.push_back({"runtime", ok, "environments run on " + engine.instance->name()});
  } catch (const Error& error) {
    const bool named = at.config.plugins.runtime != "auto";
    found.push_back({"runtime", warning,
                     named ? error.what() : "no container engine works, so `odh up` will not",
                     named ? "" : "Apply the fix for one of the runtime plugins."});
  }
}

constexpr struct {
  const char* name;  ///< For the failure, if it throws.
  void (*run)(const Examination&, Findings&);
} kChecks[] = {
    {"config", check_config},
    {"project config", check_project},
    {"state folder", check_state_folder},
    {"token", check_token},
    {"upstream proxy", check_upstream_proxy},
    {"plugin settings", check_plugin_settings},
    {"plugins", check_plugin_files},
    {"sandbox", check_sandbox},
    {"runtime", check_runtime},
    {"approvals", check_approval},
    {"policy", check_hidden_files},
    {"opencode", check_opencode},
    {"claude", check_claude},
    {"codex", check_codex},
};

}  // namespace

Findings run_checks(const Examination& examination) {
  Findings found;
  for (const auto& check : kChecks) {
    try {
      check.run(examination, found);
    } catch (const Error& error) {
      found.push_back({check.name, failed, error.what()});
    }
  }
  return found;
}

}  // namespace odh::cli
