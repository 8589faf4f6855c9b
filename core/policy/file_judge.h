#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/denial.h"
#include "policy/file_rules.h"
#include "policy/git_layout.h"
#include "policy/pattern.h"

namespace odh::policy {

struct Ruling {
  bool allowed = false;
  const Reason* reason = nullptr;
  std::size_t anchor = std::string::npos;  ///< The length of the path that the rule is about.
};

struct Verdict {
  Ruling read, write;
};

/// What a path is read-only for when the host may later run what it holds.
const Reason& host_runs_it();

/// Denies a path that could mean more than one file.
Verdict unclear_path();

/// A ruling in words.
Denial explain(std::string kind, std::string_view path, const Ruling& ruling);

/// Applies file rules to real, absolute paths. Only git_role looks at the file system; for a path
/// that may hold links or 8.3 names, use judge_named_file.
///
/// On macOS and Windows a denial holds for every spelling of its path. A grant holds only for the
/// disk's own, since a volume or a folder there may tell cases apart.
class FileJudge {
 public:
  explicit FileJudge(FileRules rules);

  Verdict judge(std::string_view path, bool is_folder) const;

  /// A rule about a path strictly below `path`, if there is one; with `effect`, only of that kind.
  /// Moving such a folder, or putting a link in its place, would take the path out of the rule.
  const PathEntry* rule_below(std::string_view path) const;
  const PathEntry* rule_below(std::string_view path, Effect effect) const;

  /// The rule that denies programs of this name, or null.
  const Reason* denied_program(std::string_view name) const;

  GitRole git_role(const std::string& path, bool is_folder) const;
  bool has_secret_name(std::string_view path) const;
  bool is_lifted(std::string_view path) const;
  const FileRules& rules() const { return rules_; }

 private:
  Verdict judge_plain(std::string_view path, bool is_folder) const;
  std::span<const PathEntry> entries_below(std::string_view path) const;

  FileRules rules_;
  std::vector<Pattern> patterns_;
  /// Where names are folded: the position of each of the rules' paths, by its folded form.
  std::multimap<std::string, std::size_t> by_folded_path_;
};

}  // namespace odh::policy
