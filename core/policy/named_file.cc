#include "policy/named_file.h"

#include <algorithm>

#include "base/path.h"
#include "base/spelling.h"

namespace odh::policy {
namespace {

/// To look at a share is to log in to its server.
bool is_on_unknown_share(const std::string& path, const FileRules& rules) {
  const std::string_view root = root_of(path, rules.system);
  // A junction that mounts a local volume names it in this way.
  if (!root.starts_with("//") || root.starts_with("//?/volume{")) return false;
  return std::ranges::none_of(rules.paths,
                              [&](const PathEntry& entry) { return entry.path.starts_with(root); });
}

}  // namespace

JudgedFile judge_named_file(const FileJudge& judge, const std::string& path, Disk disk) {
  const FileRules& rules = judge.rules();
  if (path.find('\0') != std::string::npos || !is_absolute(path, rules.system) ||
      is_ambiguous(path, rules.system)) {
    return {path, unclear_path()};
  }
  disk.system = rules.system;
  disk.type_of = [&rules, type_of = std::move(disk.type_of)](const std::string& step) {
    return is_on_unknown_share(step, rules) ? FileType::missing : type_of(step);
  };
  ResolvedPath file = resolve_path(path, disk);
  // Windows has kinds of link whose target odh cannot read.
  if (rules.system == System::windows && disk.type_of(file.real) == FileType::link) {
    return {path, unclear_path()};
  }
  const bool is_folder = file.type == FileType::folder;
  Verdict verdict = judge.judge(file.real, is_folder);
  if (verdict.write.allowed && judge.git_role(file.real, is_folder) != GitRole::none) {
    verdict.write = {false, &git_runs_it()};
  }
  return {std::move(file.real), verdict, file.type};
}

}  // namespace odh::policy
