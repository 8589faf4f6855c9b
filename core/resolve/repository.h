#pragma once

#include <optional>
#include <string>

#include "base/text.h"
#include "policy/git_config.h"

// Reads git's layout and settings directly. Running git would obey the repository's config.
namespace odh::resolve {

/// A config file's settings, with those of every file that it includes, on any condition.
struct GitConfig {
  policy::GitSettings settings;
  Strings included;  ///< Absolute, whether or not they exist.

  void read(const std::string& file, const std::string& home, int depth = 0);
  /// Every value of a setting that names a path, with "~" expanded.
  Strings paths(std::string_view section, std::string_view name, const std::string& home) const;
};

GitConfig user_git_config(const std::string& home);

struct Repository {
  std::string checkout, git_dir, common_dir;  ///< Real.
  /// `git_dir` names `checkout` in turn. Without that, a ".git" file could be forged.
  bool vouched_for = false;
  GitConfig config;
};

/// The repository whose ".git" is in `checkout`, if it leads to a folder.
std::optional<Repository> open_repository(const std::string& checkout, const std::string& home);

/// A small file that a sandbox may have written; empty if it is anything else.
std::string read_untrusted(const std::string& path, std::size_t limit);

}  // namespace odh::resolve
