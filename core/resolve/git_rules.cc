#include "resolve/git_rules.h"

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/path.h"
#include "policy/git_layout.h"
#include "policy/git_settings.h"
#include "resolve/workspace.h"

namespace odh::resolve {
namespace {

using policy::Effect;

/// A hook may be a link to a script anywhere in the workspace.
void protect_hooks(RuleList& list, const std::string& folder, RuleList::ReasonId why) {
  if (!can_list(folder) && errno == EACCES) throw_errno("cannot list " + folder);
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

/// The words of a command that are paths, have a script's ending, or follow an interpreter.
Strings possible_scripts(const std::string& command) {
  static const Strings interpreters = {".",    "source", "sh",     "bash",    "dash", "zsh",
                                       "node", "perl",   "python", "python3", "ruby", "php"};
  static const Strings endings = {"sh", "bash", "zsh", "py",  "js",  "mjs", "cjs",
                                  "ts", "rb",   "pl",  "php", "lua", "awk", "sed",
                                  "jq", "jar",  "ps1", "bat", "cmd"};
  std::string words = with_slashes(command);
  std::ranges::replace_if(
      words, [](char c) { return std::string_view("!\"';&|()\t\n").find(c) != std::string::npos; },
      ' ');
  Strings scripts;
  bool is_awaited = false;
  for (const std::string_view word : split(words, ' ')) {
    const std::size_t dot = word.rfind('.');
    if (is_awaited || word.find('/') != std::string_view::npos ||
        (dot != std::string_view::npos && contains(endings, word.substr(dot + 1)))) {
      scripts.emplace_back(word);
    }
    is_awaited = contains(interpreters, word.substr(word.rfind('/') + 1)) ||
                 (is_awaited && word.starts_with('-'));
  }
  return scripts;
}

void add_hooks_paths(RuleList& list, const GitConfig& config, bool global) {
  for (const std::string& value : config.paths("core", "hookspath", list.home())) {
    policy::HooksPath hooks{absolute_path(value, "/").substr(1), global};
    if (hooks.folder == ".husky/_") hooks.folder = ".husky";
    if (!root_of(value).empty() || value.starts_with("..") || hooks.folder.empty() ||
        is_within(hooks.folder, ".git") || std::ranges::count(list.rules.hooks_paths, hooks) != 0) {
      continue;
    }
    list.rules.hooks_paths.push_back(std::move(hooks));
  }
}

void add_repository_rules(RuleList& list, const Repository& repository, const GitConfig& user) {
  const auto why = list.reason(policy::git_runs_it().rule, policy::git_runs_it().remedy);
  const auto protect = [&](const std::string& path) { list.deny(path, Effect::deny_write, why); };
  const std::string hooks = repository.common_dir + "/hooks",
                    dot_git = repository.checkout + "/.git";

  add_hooks_paths(list, repository.config, false);
  Strings named = repository.config.included;
  for (const GitConfig* config : {&user, &repository.config}) {
    const Strings paths = paths_named_by(*config, repository, list.home());
    named.insert(named.end(), paths.begin(), paths.end());
  }
  for (const std::string& path : named) {
    protect(path);
    if (list.resolve(path).type == FileType::folder) protect_hooks(list, path, why);
  }
  for (const std::string& path : {hooks, repository.common_dir + "/config"}) {
    if (list.type_of(path) == FileType::link) protect(path);
  }
  protect_hooks(list, hooks, why);

  // A nested repository that runs nothing has no rule of its own, so it can be moved and removed.
  const bool is_own = repository.checkout == list.rules.workspace;
  const auto in_checkout = [&](const std::string& path) {
    return is_within(path, repository.checkout);
  };
  if (!is_own && std::ranges::none_of(named, in_checkout)) return;
  if (is_own && repository.vouched_for && !is_within(repository.common_dir, repository.checkout)) {
    grant_git_dir(list, repository);
  }
  if (list.type_of(dot_git) != FileType::folder) list.pin(dot_git, why);
  if (repository.git_dir != repository.common_dir) {
    protect(repository.git_dir + "/commondir");
    protect(repository.git_dir + "/gitdir");
  }
  protect(hooks);
}

}  // namespace

Strings paths_named_by(const GitConfig& config, const Repository& repository,
                       const std::string& home) {
  Strings paths;
  const auto in_checkout = [&](std::string_view path) {
    return anchored(path, repository.checkout);
  };
  const auto is_elsewhere = [&](const std::string& path) {
    return !config.is_users && is_on_another_share(path, repository.checkout);
  };
  for (const std::string& value : config.paths("core", "hookspath", home)) {
    paths.push_back(in_checkout(value));
    // husky's hooks only call the scripts one folder up.
    if (absolute_path(value, "/").ends_with("/.husky/_")) paths.push_back(paths.back() + "/..");
  }
  for (const std::string& value : config.paths("core", "excludesfile", home)) {
    paths.push_back(in_checkout(value));
  }
  for (const policy::GitSetting& setting : config.settings) {
    const Strings scripts = possible_scripts(setting.value);
    if (scripts.empty() || policy::is_harmless(setting, repository.git_dir)) continue;
    for (const std::string& word : scripts) {
      if (!is_elsewhere(in_checkout(word)) &&
          resolve_path(in_checkout(word)).type == FileType::file)
        paths.push_back(in_checkout(word));
    }
  }
  std::erase_if(paths, is_elsewhere);
  return paths;
}

void add_git_identity(RuleList& list, const GitConfig& user) {
  const auto why = list.reason("the user's git config (default)");
  add_hooks_paths(list, user, true);
  Strings files = user.included;
  for (const auto& [section, name] : {std::pair{"core", "excludesfile"},
                                      {"core", "attributesfile"},
                                      {"core", "hookspath"},
                                      {"commit", "template"}}) {
    const Strings paths = user.paths(section, name, list.home());
    files.insert(files.end(), paths.begin(), paths.end());
  }
  for (const std::string& path : files) {
    if (!is_absolute(path) || path.starts_with("/dev/")) continue;
    list.allow_existing(path, Effect::allow_read, why);
    list.deny(path, Effect::deny_write, why);
  }
}

std::optional<Repository> add_checkout(RuleList& list, const std::string& checkout,
                                       const GitConfig& user) {
  try {
    std::optional<Repository> repository = open_repository(checkout, list.home());
    if (repository) add_repository_rules(list, *repository, user);
    return repository;
  } catch (const Error& error) {
    list.deny(is_within(checkout, list.rules.workspace) ? checkout : list.rules.workspace,
              Effect::deny_write,
              list.reason(std::string("odh cannot tell what git runs from here: ") + error.what() +
                              " (default)",
                          "Repair that file, or its permissions, outside the sandbox."));
    return std::nullopt;
  }
}

void add_enclosing_checkouts(RuleList& list, const GitConfig& user, const Environment& env) {
  const auto why = list.reason("it decides which folder is the workspace (default)",
                               "Make this change outside the sandbox.");
  std::string folder = list.rules.workspace;
  const FileType own = list.type_of(folder + "/.git");
  if (own != FileType::missing && own != FileType::folder) list.pin(folder + "/.git", why);
  for (const std::string& outer : enclosing_projects(folder, env)) add_checkout(list, outer, user);
  while (own == FileType::missing && !is_root(folder = parent_of(folder))) {
    if (list.type_of(folder + "/.git") == FileType::missing) list.pin(folder + "/.git", why);
  }
}

}  // namespace odh::resolve
