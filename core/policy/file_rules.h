#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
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

/// A relative core.hooksPath. It also holds for checkouts that a command is yet to make.
struct HooksPath {
  std::string folder;
  bool global = false;  ///< Otherwise it is a repository's own, which only its worktrees share.

  bool applies_to(FileType dot_git) const {
    return global ? dot_git != FileType::missing : dot_git == FileType::file;
  }
  bool operator==(const HooksPath&) const = default;
  void fields(auto& visit) { visit(folder, global); }
};

/// One run's complete policy for files, as plain data.
struct FileRules {
  std::string workspace;
  std::vector<Reason> reasons;  ///< What the entries' `reason` numbers refer to.
  std::vector<PathEntry> paths;
  std::vector<NameEntry> patterns, programs;
  Strings root_names;   ///< Read-only at the workspace's root, and below it where they exist.
  Strings agent_names;  ///< Read-only at any depth, outside dependency folders.
  Strings dependency_folders;
  Strings secret_patterns;  ///< Files of these names are hidden from the next run on.
  std::vector<HooksPath> hooks_paths;
  Strings lifted;  ///< Paths where the built-in protection of names and of git is switched off.
  System system = kSystem;  ///< Whose rules for names apply.

  void fields(auto& visit) {
    visit(workspace, reasons, paths, patterns, programs, root_names, agent_names,
          dependency_folders, secret_patterns, hooks_paths, lifted, system);
  }
};

}  // namespace odh::policy
