#include "resolve/git_rules.h"

#include "base/path.h"
#include "policy/git_layout.h"

namespace odh::resolve {
namespace {

using policy::Effect;

/// A hook may be a link to a script anywhere in the workspace.
void protect_hooks(RuleList& list, const std::string& folder, RuleList::ReasonId why) {
  for (const FolderEntry& hook : list_folder(folder)) {
    if (!hook.name.ends_with(".sample"))
      list.deny(join_path(folder, hook.name), Effect::deny_write, why);
  }
}

/// The workspace is a linked worktree or a submodule, so its history lies outside it.
void grant_git_dir(RuleList& list, const Repository& repository) {
  const auto needed = list.reason("what git needs to commit from this checkout (default)");
  list.allow_existing(repository.common_dir, Effect::allow_write, needed);
  if (repository.git_dir == repository.common_dir) return;
  list.allow_existing(repository.git_dir, Effect::allow_write, needed);
  const auto others = list.reason("it belongs to another checkout (default)",
                                  "Make this change outside the sandbox.");
  for (const char* name : {"HEAD", "index", "config.worktree", "worktrees", "modules"}) {
    list.deny(join_path(repository.common_dir, name), Effect::deny_write, others);
  }
}

}  // namespace

void add_git_identity(RuleList& list, const GitConfig& user) {
  const auto why = list.reason("the user's git config (default)");
  Strings files = user.included;
  for (const auto& [section, name] : {std::pair{"core", "excludesfile"},
                                      {"core", "attributesfile"},
                                      {"core", "hookspath"},
                                      {"commit", "template"}}) {
    const Strings paths = user.paths(section, name, list.home());
    files.insert(files.end(), paths.begin(), paths.end());
  }
  for (const std::string& path : files) {
    if (!path.starts_with('/') || path.starts_with("/dev/")) continue;
    list.allow_existing(path, Effect::allow_read, why);
    list.deny(path, Effect::deny_write, why);
  }
}

void add_repository_rules(RuleList& list, const Repository& repository, const GitConfig& user) {
  const auto why = list.reason(policy::git_runs_it().rule, policy::git_runs_it().remedy);
  const auto protect = [&](const std::string& path) { list.deny(path, Effect::deny_write, why); };
  const std::string hooks = repository.common_dir + "/hooks",
                    dot_git = repository.checkout + "/.git";

  // A nested repository without hooks has no rule of its own, so it can be moved and removed.
  if (repository.checkout == list.rules.workspace) {
    if (repository.vouched_for && !is_within(repository.common_dir, repository.checkout)) {
      grant_git_dir(list, repository);
    }
    if (list.resolve(dot_git).type == FileType::file) protect(dot_git);
    if (repository.git_dir != repository.common_dir) {
      protect(repository.git_dir + "/commondir");
      protect(repository.git_dir + "/gitdir");
    }
    protect(hooks);
  }
  for (const std::string& path : {hooks, repository.common_dir + "/config"}) {
    if (list.type_of(path) == FileType::link) protect(path);
  }
  protect_hooks(list, hooks, why);
  for (const std::string& file : repository.config.included) protect(file);
  for (const GitConfig* config : {&user, &repository.config}) {
    for (const std::string& value : config->paths("core", "hookspath", list.home())) {
      std::string folder = value.starts_with('/') ? value : join_path(repository.checkout, value);
      // husky's hooks only call the scripts one folder up.
      if (absolute_path(folder, "/").ends_with("/.husky/_")) folder += "/..";
      protect(folder);
      protect_hooks(list, folder, why);
    }
    for (const std::string& value : config->paths("core", "fsmonitor", list.home())) {
      if (value.find('/') != std::string::npos) protect(absolute_path(value, repository.checkout));
    }
  }
}

}  // namespace odh::resolve
