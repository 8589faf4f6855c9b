#include "resolve/repository.h"

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "policy/git_layout.h"

namespace odh::resolve {
namespace {

std::string expand_home(const std::string& path, const std::string& home) {
  return path.starts_with("~/") ? home + path.substr(1) : path;
}

std::string anchored(const std::string& folder, std::string_view path) {
  return path.starts_with('/') ? std::string(path) : join_path(folder, path);
}

/// The real path that one of git's one-line files points to; empty if there is no such line.
std::string pointed_to(const std::string& file, std::string_view prefix = {}) {
  const std::string text = read_untrusted(file, PATH_MAX);
  if (text.empty() || !text.starts_with(prefix)) return {};
  return resolve_path(anchored(std::string(parent_of(file)), trim(text.substr(prefix.size()))))
      .real;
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

std::string read_untrusted(const std::string& path, std::size_t limit) try {
  return read_file(path, limit).value_or("");
} catch (const Error&) {
  return {};
}

void GitConfig::read(const std::string& file, const std::string& home, int depth) {
  constexpr int kDeepestInclude = 10;  // As in git.
  constexpr std::size_t kMostIncludes = 100;
  auto parsed = policy::parse_git_config(read_untrusted(file, policy::kMaxGitConfigBytes));
  if (!parsed) return;
  for (policy::GitSetting& setting : *parsed) {
    if (!setting.is("include", "path") && !setting.is("includeif", "path")) {
      settings.push_back(std::move(setting));
    } else if (depth < kDeepestInclude && included.size() < kMostIncludes) {
      const std::string path =
          anchored(std::string(parent_of(file)), expand_home(setting.value, home));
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

GitConfig user_git_config(const std::string& home) {
  GitConfig config;
  config.read("/etc/gitconfig", home);
  config.read(home + "/.config/git/config", home);
  config.read(home + "/.gitconfig", home);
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

}  // namespace odh::resolve
