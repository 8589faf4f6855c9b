#pragma once

#include <cstdint>
#include <vector>

#include "config/config.h"
#include "index/tree_index.h"
#include "policy/pattern.h"

namespace odh::resolve {

/// Sorts the workspace's entries by the rule that their path calls for.
class WorkspaceNames {
 public:
  enum class Kind : std::uint8_t {
    ordinary,
    repository,  ///< A ".git".
    denied,      ///< By one of the user's patterns.
    secret,      ///< By a default pattern.
    program,     ///< Has the name of a denied program.
    runs_on_host,
  };

  explicit WorkspaceNames(const config::Sandbox& settings);

  Kind kind_of(policy::Names path, FileType type) const;
  /// The user's pattern that makes a path `denied`.
  int pattern_for(policy::Names path, FileType type) const;

  index::Filter filter() const;
  /// Equal for settings that give the same filter.
  static std::string key(const config::Sandbox& settings);

 private:
  std::vector<policy::Pattern> patterns_;
  Strings programs_;
};

}  // namespace odh::resolve
