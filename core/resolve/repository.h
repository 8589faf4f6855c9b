#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/environment.h"
#include "base/text.h"
#include "policy/git_config.h"

// Reads git's layout and settings directly. Running git would obey the repository's config.
namespace odh::resolve {

/// A config file's settings, with those of every file that it includes, on any condition.
struct GitConfig {
  policy::GitSettings settings;
  Strings included;       ///< Absolute, whether or not they exist.
  bool is_users = false;  ///< No command can have written it.
  std::size_t bytes = 0;  ///< Of all its files.

  /// Throws Error for a file that exists and cannot be read or parsed.
  void read(const std::string& file, const std::string& home, int depth = 0);
  /// Every value of a setting that names a path, with "~" expanded.
  Strings paths(std::string_view section, std::string_view name, const std::string& home) const;
};

/// The system's and the user's. Throws UsageError for a file that is malformed or past the limits.
GitConfig user_git_config(const Environment& env, const std::string& home);

/// The folder of the user's git files, XDG_CONFIG_HOME honoured.
std::string git_config_folder(const Environment& env, const std::string& home);

struct Repository {
  std::string checkout, git_dir, common_dir;  ///< Real.
  /// `git_dir` names `checkout` in turn. Without that, a ".git" file could be forged.
  bool vouched_for = false;
  GitConfig config;
};

/// The repository whose ".git" is in `checkout`, if it leads to a folder. Throws Error if one of
/// its files cannot be read: a command can change their modes, and must gain nothing by it.
std::optional<Repository> open_repository(const std::string& checkout, const std::string& home);

/// The deepest of `by_checkout` that holds `path`, or null.
const Repository* repository_of(const std::string& path,
                                const std::map<std::string, Repository>& by_checkout);

/// Whether `path` is on a Windows share that `origin` is not on. To look at one is to log in to its
/// server, past the network rules, so a repository's files must not send odh there.
bool is_on_another_share(std::string_view path, std::string_view origin, System system = kSystem);

/// A small file that a sandbox may have written; empty if it is anything else.
std::string read_untrusted(const std::string& path, std::size_t limit);

}  // namespace odh::resolve
