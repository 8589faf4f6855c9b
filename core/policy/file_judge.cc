#include "policy/file_judge.h"

#include <algorithm>
#include <tuple>

#include "base/path.h"
#include "base/spelling.h"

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

Verdict unclear_path() {
  static const Reason reason{
      "it is unclear which file this path names (built in)",
      "Use the file's ordinary path. On Windows, no name may end in a dot or a space, or be a "
      "device's."};
  return {{false, &reason}, {false, &reason}};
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
  for (const NameEntry& pattern : rules_.patterns)
    patterns_.emplace_back(pattern.text, rules_.system);
  if (rules_.system == System::gnu_linux) return;
  // Equal keys keep the order of their insertion, which has to be that of the effects.
  for (const Effect effect :
       {Effect::allow_read, Effect::allow_write, Effect::deny_write, Effect::deny_read}) {
    for (std::size_t n = 0; n < rules_.paths.size(); ++n) {
      if (rules_.paths[n].effect != effect) continue;
      by_folded_path_.emplace(folded(rules_.paths[n].path, rules_.system), n);
    }
  }
}

Verdict FileJudge::judge(std::string_view path, bool is_folder) const {
  if (rules_.system == System::gnu_linux) return judge_plain(path, is_folder);
  if (is_ambiguous(path, rules_.system)) return unclear_path();
  const std::string plain = plain_spelling(path, rules_.system);
  Verdict verdict = judge_plain(plain, is_folder);
  if (plain != path) verdict.read.anchor = verdict.write.anchor = std::string::npos;
  return verdict;
}

Verdict FileJudge::judge_plain(std::string_view path, bool is_folder) const {
  const System system = rules_.system;
  const bool folds = system != System::gnu_linux;
  Walk walk{nothing_granted()};
  const auto apply = [&](const PathEntry& entry, std::string_view prefix) {
    if (entry.effect < Effect::deny_write && entry.path != prefix) return;
    walk.apply(entry.effect, entry.locked, rules_.reasons[entry.reason], prefix.size());
  };
  auto entry = rules_.paths.begin();
  const auto apply_entries = [&](std::string_view prefix) {
    if (folds) {
      for (auto [at, end] = by_folded_path_.equal_range(folded(prefix, system)); at != end; ++at) {
        apply(rules_.paths[at->second], prefix);
      }
      return;
    }
    entry = std::partition_point(entry, rules_.paths.end(),
                                 [&](const PathEntry& other) { return other.path < prefix; });
    for (; entry != rules_.paths.end() && entry->path == prefix; ++entry) apply(*entry, prefix);
  };
  const auto same = [&](std::string_view a, std::string_view b) {
    return a == b || (folds && folded(a, system) == folded(b, system));
  };
  const auto listed = [&](const Strings& list, std::string_view name) {
    return std::ranges::any_of(list, [&](const std::string& item) { return same(item, name); });
  };
  const std::string_view root = folds ? root_of(path, system) : "/";
  apply_entries(root);

  const std::vector<std::string_view> names = split(path.substr(folds ? root.size() : 0), '/');
  std::size_t depth = 0;  // Below the workspace.
  bool in_workspace = false, in_dependency = false;
  for (const std::string_view& name : names) {
    const std::string_view prefix = path.substr(0, name.data() + name.size() - path.data());
    apply_entries(prefix);
    if (name == ".git") in_workspace = false;  // Branches may have any name.
    if (in_workspace) {
      ++depth;
      const bool guarded = (depth == 1 && listed(rules_.root_names, name)) ||
                           (!in_dependency && listed(rules_.agent_names, name));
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
    if (same(prefix, rules_.workspace)) in_workspace = true;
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
  const auto found = std::ranges::find_if(rules_.programs, [&](const NameEntry& program) {
    return program.text == name ||
           (rules_.system != System::gnu_linux &&
            program_key(program.text, rules_.system) == program_key(name, rules_.system));
  });
  return found == rules_.programs.end() ? nullptr : &rules_.reasons[found->reason];
}

GitRole FileJudge::git_role(const std::string& path, bool is_folder) const {
  const auto role_of = [&](const std::string& spelled) {
    GitRole role = policy::git_role(spelled, is_folder);
    for (const HooksPath& hooks : rules_.hooks_paths) {
      if (role == GitRole::none) role = hooks_path_role(spelled, hooks);
    }
    return role;
  };
  GitRole role = role_of(path);
  if (role == GitRole::none && rules_.system != System::gnu_linux) {
    role = role_of(as_git_spells(path, rules_));
  }
  return role == GitRole::none || is_lifted(path) ? GitRole::none : role;
}

bool FileJudge::has_secret_name(std::string_view path) const {
  const std::string_view name = name_of(path);
  std::vector<Pattern> patterns;
  patterns.reserve(rules_.secret_patterns.size());
  for (const std::string& text : rules_.secret_patterns) patterns.emplace_back(text, rules_.system);
  const int match = last_match(patterns, {&name, 1}, false);
  return match >= 0 && !patterns[match].lifts() && is_within(path, rules_.workspace);
}

bool FileJudge::is_lifted(std::string_view path) const {
  return std::ranges::any_of(rules_.lifted,
                             [&](const std::string& lifted) { return is_within(path, lifted); });
}

}  // namespace odh::policy
