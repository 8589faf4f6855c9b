#include "resolve/repository.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "policy/git_layout.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

std::string expand_home(const std::string& path, const std::string& home) {
  return path.starts_with("~/") ? home + with_slashes(path.substr(1)) : with_slashes(path);
}

/// What a path in `file` stands for.
std::string named_in(const std::string& file, std::string_view path, bool trusted = false) {
  std::string whole = anchored(path, parent_of(file));
  if (trusted || !is_on_another_share(whole, file)) return whole;
  throw Error(file + " names a path on another network share");
}

/// The real path that one of git's one-line files points to; empty if there is no such line.
std::string pointed_to(const std::string& file, std::string_view prefix = {}) {
  constexpr std::size_t kLongestPath = 4096;
  const std::string text = read_file(file, kLongestPath).value_or("");
  if (text.empty() || !text.starts_with(prefix)) return {};
  return resolve_path(named_in(file, trim(text.substr(prefix.size())))).real;
}

bool vouches_for_checkout(const Repository& repository, const std::string& home) {
  const std::string& git_dir = repository.git_dir;
  if (!policy::is_git_dir(repository.common_dir)) return false;
  if (repository.common_dir != git_dir) {
    return parent_of(git_dir) == repository.common_dir + "/worktrees" &&
           pointed_to(git_dir + "/gitdir") == repository.checkout + "/.git";
  }
  return std::ranges::any_of(
      repository.config.paths("core", "worktree", home),
      [&](const std::string& path) { return absolute_path(path, git_dir) == repository.checkout; });
}

}  // namespace

bool is_on_another_share(std::string_view path, std::string_view origin, System system) {
  const std::string whole = absolute_path(path, origin, system);
  const std::string_view root = root_of(whole, system);
  return root.starts_with("//") && to_lower(root) != to_lower(root_of(origin, system));
}

std::string read_untrusted(const std::string& path, std::size_t limit) try {
  return read_file(path, limit).value_or("");
} catch (const Error&) {
  return {};
}

void GitConfig::read(const std::string& file, const std::string& home, int depth) {
  constexpr int kDeepestInclude = 10;  // As in git.
  constexpr std::size_t kMostIncludes = 100;
  if (std::cmp_greater(stamp_of(file).size, policy::kMaxGitConfigBytes))
    throw UsageError("cannot read " + file + ": it has more than 1 MiB. Shorten it.");
  // From /dev/null, or a file that is closed to the user, their git gets no setting either.
  const std::string text = is_users ? read_untrusted(file, policy::kMaxGitConfigBytes)
                                    : read_file(file, policy::kMaxGitConfigBytes).value_or("");
  bytes += text.size();
  if (bytes > 2 * policy::kMaxGitConfigBytes)
    throw UsageError("cannot read " + file +
                     ": with what includes it, it is too large. Shorten it.");
  auto parsed = policy::parse_git_config(text, is_users);
  if (!parsed && is_users) {
    throw UsageError("cannot read " + file +
                     " as git settings, so odh cannot tell which hooks to protect. Correct it: "
                     "`git config --list --file` shows the line.");
  }
  if (!parsed) throw Error("cannot read " + file + " as git settings");
  for (policy::GitSetting& setting : *parsed) {
    if (!setting.is("include", "path") && !setting.is("includeif", "path")) {
      settings.push_back(std::move(setting));
    } else if (depth < kDeepestInclude) {
      const std::string path = named_in(file, expand_home(setting.value, home), is_users);
      if (included.size() == kMostIncludes) {
        // Conditions are not evaluated here, so there may be circles that git never enters.
        if (contains(included, path)) continue;
        throw UsageError("cannot read " + file +
                         ": git's settings include more than 100 files. Merge some.");
      }
      included.push_back(path);
      read(path, home, depth + 1);
    }
  }
}

Strings GitConfig::paths(std::string_view section, std::string_view name,
                         const std::string& home) const {
  Strings found;
  for (const policy::GitSetting& setting : settings) {
    if (setting.is(section, name) && !setting.value.empty()) {
      found.push_back(expand_home(setting.value, home));
    }
  }
  return found;
}

std::string git_config_folder(const Environment& env, const std::string& home) {
  const std::string chosen = env.path("XDG_CONFIG_HOME");
  return (chosen.empty() ? home + "/.config" : chosen) + "/git";
}

GitConfig user_git_config(const Environment& env, const std::string& home) {
  GitConfig config{.is_users = true};
  Strings files = also_moved(defaults().git_configs, env);
  files.insert(files.end(), {git_config_folder(env, home) + "/config", home + "/.gitconfig",
                             env.path("GIT_CONFIG_SYSTEM"), env.path("GIT_CONFIG_GLOBAL")});
  for (const std::string& file : files) {
    if (!file.empty()) config.read(file, home);
  }
  return config;
}

std::optional<Repository> open_repository(const std::string& checkout, const std::string& home) {
  const std::string dot_git = checkout + "/.git";
  const ResolvedPath found = resolve_path(dot_git);
  Repository repository{checkout};
  repository.git_dir = found.type == FileType::folder ? found.real : pointed_to(dot_git, "gitdir:");
  if (file_type(repository.git_dir) != FileType::folder) return std::nullopt;
  repository.common_dir = pointed_to(repository.git_dir + "/commondir");
  if (repository.common_dir.empty()) repository.common_dir = repository.git_dir;
  repository.config.read(repository.common_dir + "/config", home);
  repository.config.read(repository.git_dir + "/config.worktree", home);
  repository.vouched_for = found.type == FileType::file && vouches_for_checkout(repository, home);
  return repository;
}

const Repository* repository_of(const std::string& path,
                                const std::map<std::string, Repository>& by_checkout) {
  for (std::string folder(parent_of(path)); !is_root(folder); folder = parent_of(folder)) {
    if (const auto found = by_checkout.find(folder); found != by_checkout.end())
      return &found->second;
  }
  return nullptr;
}

}  // namespace odh::resolve
