#include "resolve/workspace_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/spelling.h"
#include "policy/file_judge.h"
#include "resolve/defaults.h"
#include "resolve/git_rules.h"
#include "resolve/workspace_names.h"

namespace odh::resolve {
namespace {

using policy::Effect;
using Kind = WorkspaceNames::Kind;

void add_name_rules(RuleList& list, const config::Sandbox& settings) {
  list.rules.root_names = defaults().root_names;
  list.rules.agent_names = defaults().agent_names;
  list.rules.secret_patterns = defaults().workspace_secrets;
  list.rules.dependency_folders = defaults().dependency_folders;
  for (const config::Entry& entry : settings.deny_workspace_patterns) {
    const auto why = list.reason(
        "sandbox.deny_workspace_patterns \"" + entry.value + "\" (" + entry.origin + ")",
        "Use another name, or lift the pattern for this path with a later \"!\" entry.");
    list.rules.patterns.push_back({entry.value, why});
  }
}

void protect(RuleList& list, const index::Found& entry, RuleList::ReasonId runs) {
  if (entry.type != FileType::link) return list.deny(entry.path, Effect::deny_write, runs);
  // A link to a folder above itself would make the whole project read-only.
  if (is_within(entry.path, list.resolve(entry.path).real)) return list.pin(entry.path, runs);
  list.deny(entry.path, Effect::deny_write,
            list.reason("the host may run it through the link " + entry.path + " (default)",
                        "Change it, or remove the link, outside the sandbox."));
}

/// The folder that keeps `path` out of sight, if it was locked after the index saw inside.
std::string locked_parent(const std::string& path, const std::string& workspace) {
  std::string folder(parent_of(path));
  while (folder != workspace && file_type(folder) == FileType::missing) folder = parent_of(folder);
  return can_enter(folder) ? "" : folder;
}

/// Asks each repository about the files that lie in it and not in a deeper one.
std::map<std::string, Tracked> ask_git(const Strings& files, Tracking& tracking,
                                       const std::map<std::string, Repository>& repositories) {
  std::map<std::string, Tracked> answers;
  std::map<const Repository*, Strings> questions;
  for (const std::string& file : files) {
    if (const Repository* repository = repository_of(file, repositories)) {
      questions[repository].push_back(file);
    } else {
      answers[file].cover = {file, true};
    }
  }
  for (const auto& [repository, asked] : questions) {
    for (Tracked& answer : tracking.look_up(*repository, asked)) {
      const std::string path = answer.cover.path;
      answers[path] = std::move(answer);
    }
  }
  return answers;
}

}  // namespace

WorkspaceFindings add_workspace_rules(RuleList& list, const Inputs& inputs,
                                      const std::vector<index::Found>& found, const GitConfig& user,
                                      Tracking& tracking) {
  const std::string& workspace = inputs.workspace;
  add_name_rules(list, inputs.settings);
  const WorkspaceNames names(inputs.settings);
  const auto runs = list.reason(policy::host_runs_it().rule, policy::host_runs_it().remedy);
  const auto unlistable =
      list.reason("a folder that odh cannot search could hold hidden files (default)",
                  "Outside the sandbox, run: chmod u+rx {}");

  std::map<std::string, Repository> repositories;
  Strings secrets, hidden_files;
  for (const index::Found& entry : found) {
    const bool unseen = !entry.unlistable && list.type_of(entry.path) == FileType::missing;
    if (entry.unlistable || unseen) {
      const std::string folder = unseen ? locked_parent(entry.path, workspace) : entry.path;
      if (!folder.empty()) list.deny(folder, Effect::deny_read, unlistable);
      continue;
    }
    const std::vector<std::string_view> path = split(relative_to(entry.path, workspace), '/');
    switch (names.kind_of(path, entry.type)) {
      case Kind::repository:
        if (auto repository = add_checkout(list, std::string(parent_of(entry.path)), user)) {
          repositories.emplace(parent_of(entry.path), std::move(*repository));
        }
        break;
      case Kind::denied:
        list.deny(entry.path, Effect::deny_read,
                  list.rules.patterns[names.pattern_for(path, entry.type)].reason, true);
        break;
      case Kind::secret:
        if (ResolvedPath file = list.resolve(entry.path); file.type == FileType::file) {
          secrets.push_back(entry.path);
          hidden_files.push_back(std::move(file.real));
        }
        break;
      case Kind::program:
        if (is_executable(entry.path)) {
          const auto key = [](const policy::NameEntry& it) { return program_key(it.text); };
          list.deny(entry.path, Effect::deny_read,
                    std::ranges::find(list.rules.programs, program_key(path.back()), key)->reason,
                    true);
        }
        break;
      case Kind::runs_on_host:
        if (std::ranges::none_of(list.rules.lifted, [&](const std::string& top) {
              return is_within(entry.path, top);
            })) {
          protect(list, entry, runs);
        }
        break;
      case Kind::ordinary:
        break;
    }
  }

  for (const policy::PathEntry& entry : list.rules.paths) {
    if (entry.effect == Effect::deny_read && is_within(entry.path, workspace) &&
        list.type_of(entry.path) != FileType::missing) {
      hidden_files.push_back(entry.path);
    }
  }
  WorkspaceFindings findings{ask_git(hidden_files, tracking, repositories)};
  const auto secret =
      list.reason("files of environment settings are hidden (default)",
                  "If the command may see it, add \"!{}\" to sandbox.deny_read in odh's config.");
  for (const std::string& path : secrets) {
    if (!findings.hidden[list.resolve(path).real].content_held) {
      list.deny(path, Effect::deny_read, secret);
    }
  }
  findings.repositories = std::move(repositories);
  return findings;
}

}  // namespace odh::resolve
