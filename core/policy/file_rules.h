#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace odh::policy {

/// Why a rule exists, for people. In `remedy`, "{}" stands for the path that the rule is about.
struct Reason {
  std::string rule, remedy;

  bool operator==(const Reason&) const = default;
  void fields(auto& visit) { visit(rule, remedy); }
};

/// In the order that they apply to one path, so that a denial wins a tie.
enum class Effect : std::uint8_t { allow_read, allow_write, deny_write, deny_read };

/// A rule for one real path and everything below it.
struct PathEntry {
  std::string path;
  Effect effect = Effect::deny_read;
  bool locked = false;  ///< No more specific grant overrides it.
  std::uint32_t reason = 0;

  void fields(auto& visit) { visit(path, effect, locked, reason); }
};

/// A rule about a pattern or a program's name.
struct NameEntry {
  std::string text;
  std::uint32_t reason = 0;

  void fields(auto& visit) { visit(text, reason); }
};

/// One run's complete policy for files, as plain data.
struct FileRules {
  std::string workspace;
  std::vector<Reason> reasons;  ///< What the entries' `reason` numbers refer to.
  std::vector<PathEntry> paths;
  std::vector<NameEntry> patterns, programs;
  Strings root_names;   ///< Read-only at the workspace's root.
  Strings agent_names;  ///< Read-only at any depth, outside dependency folders.
  Strings dependency_folders;
  Strings lifted;  ///< Paths where the built-in protection of names and of git is switched off.

  void fields(auto& visit) {
    visit(workspace, reasons, paths, patterns, programs, root_names, agent_names,
          dependency_folders, lifted);
  }
};

}  // namespace odh::policy
