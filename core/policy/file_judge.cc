#include "policy/file_judge.h"

#include <algorithm>
#include <tuple>

#include "base/path.h"

namespace odh::policy {
namespace {

/// The state of a walk down one path. Later, more specific rules replace earlier ones.
struct Walk {
  Verdict verdict;
  bool read_locked = false, write_locked = false;

  void apply(Effect effect, bool locked, const Reason& reason, std::size_t anchor) {
    const bool grants = effect == Effect::allow_read || effect == Effect::allow_write;
    if (effect != Effect::deny_write && !read_locked) {
      verdict.read = {grants, &reason, anchor};
      read_locked = locked;
    }
    if (effect != Effect::allow_read && !write_locked) {
      verdict.write = {grants, &reason, anchor};
      write_locked = locked;
    }
  }
};

Verdict nothing_granted() {
  static const Reason read{"outside the readable folders (default)",
                           "Add {} to sandbox.allow_read in odh's config."};
  static const Reason write{"outside the writable folders (default)",
                            "Add {}, or its folder, to sandbox.allow_write in odh's config."};
  return {{false, &read}, {false, &write}};
}

}  // namespace

const Reason& host_runs_it() {
  static const Reason reason{
      "protected, because the host may run what it holds (default)",
      "Change it outside the sandbox, or add \"!{}\" to sandbox.deny_write in odh's config."};
  return reason;
}

Denial explain(std::string kind, std::string_view path, const Ruling& ruling) {
  std::string remedy = ruling.reason->remedy;
  const std::string_view subject = path.substr(0, ruling.anchor);
  for (auto at = remedy.find("{}"); at != std::string::npos; at = remedy.find("{}", at)) {
    remedy.replace(at, 2, subject);
    at += subject.size();
  }
  return {std::move(kind), std::string(path), ruling.reason->rule, std::move(remedy)};
}

FileJudge::FileJudge(FileRules rules) : rules_(std::move(rules)) {
  const auto before = [](const PathEntry& a, const PathEntry& b) {
    return std::tie(a.path, a.effect) < std::tie(b.path, b.effect);
  };
  if (!std::ranges::is_sorted(rules_.paths, before)) std::ranges::stable_sort(rules_.paths, before);
  for (const NameEntry& pattern : rules_.patterns) patterns_.emplace_back(pattern.text);
}

Verdict FileJudge::judge(std::string_view path, bool is_folder) const {
  Walk walk{nothing_granted()};
  auto entry = rules_.paths.begin();
  const auto apply_entries = [&](std::string_view prefix) {
    entry = std::partition_point(entry, rules_.paths.end(),
                                 [&](const PathEntry& other) { return other.path < prefix; });
    for (; entry != rules_.paths.end() && entry->path == prefix; ++entry) {
      walk.apply(entry->effect, entry->locked, rules_.reasons[entry->reason], prefix.size());
    }
  };
  apply_entries("/");

  const std::vector<std::string_view> names = split(path, '/');
  std::size_t depth = 0;  // Below the workspace.
  bool in_workspace = false, in_dependency = false;
  for (const std::string_view& name : names) {
    const std::string_view prefix = path.substr(0, name.data() + name.size() - path.data());
    apply_entries(prefix);
    if (name == ".git") in_workspace = false;  // Branches may have any name.
    if (in_workspace) {
      ++depth;
      const bool guarded = (depth == 1 && contains(rules_.root_names, name)) ||
                           (!in_dependency && contains(rules_.agent_names, name));
      if (guarded && !is_lifted(prefix)) {
        walk.apply(Effect::deny_write, false, host_runs_it(), prefix.size());
      }
      in_dependency = in_dependency || contains(rules_.dependency_folders, name);
      const int match = last_match(patterns_, {&name + 1 - depth, depth},
                                   is_folder || prefix.size() < path.size());
      if (match >= 0 && !patterns_[match].lifts()) {
        walk.apply(Effect::deny_read, true, rules_.reasons[rules_.patterns[match].reason],
                   prefix.size());
      }
    }
    if (prefix == rules_.workspace) in_workspace = true;
  }
  return walk.verdict;
}

std::span<const PathEntry> FileJudge::entries_below(std::string_view path) const {
  const std::string prefix = std::string(path) + "/";
  const auto first = std::ranges::lower_bound(rules_.paths, prefix, {}, &PathEntry::path);
  return {first, std::partition_point(first, rules_.paths.end(), [&](const PathEntry& entry) {
            return entry.path.starts_with(prefix);
          })};
}

const PathEntry* FileJudge::rule_below(std::string_view path) const {
  const auto entries = entries_below(path);
  return entries.empty() ? nullptr : &entries.front();
}

const PathEntry* FileJudge::rule_below(std::string_view path, Effect effect) const {
  const auto entries = entries_below(path);
  const auto found = std::ranges::find(entries, effect, &PathEntry::effect);
  return found == entries.end() ? nullptr : &*found;
}

const Reason* FileJudge::denied_program(std::string_view name) const {
  const auto found = std::ranges::find(rules_.programs, name, &NameEntry::text);
  return found == rules_.programs.end() ? nullptr : &rules_.reasons[found->reason];
}

GitRole FileJudge::git_role(const std::string& path, bool is_folder) const {
  GitRole role = policy::git_role(path, is_folder);
  for (const HooksPath& hooks : rules_.hooks_paths) {
    if (role == GitRole::none) role = hooks_path_role(path, hooks);
  }
  return role == GitRole::none || is_lifted(path) ? GitRole::none : role;
}

bool FileJudge::has_secret_name(std::string_view path) const {
  const std::string_view name = name_of(path);
  const std::vector<Pattern> patterns(rules_.secret_patterns.begin(), rules_.secret_patterns.end());
  const int match = last_match(patterns, {&name, 1}, false);
  return match >= 0 && !patterns[match].lifts() && is_within(path, rules_.workspace);
}

bool FileJudge::is_lifted(std::string_view path) const {
  return std::ranges::any_of(rules_.lifted,
                             [&](const std::string& lifted) { return is_within(path, lifted); });
}

}  // namespace odh::policy
