#include "resolve/rule_list.h"

#include <algorithm>

#include "base/path.h"
#include "policy/file_judge.h"

namespace odh::resolve {

RuleList::RuleList(const Inputs& inputs) : inputs_(inputs) {
  rules.workspace = inputs.workspace;
  home_ = inputs.locations.home;
  const ResolvedPath home = resolve("~");
  home_ = home.real;
  for (const std::string& link : home.links) links[link] = read_link(link).value_or("");
}

RuleList::ReasonId RuleList::reason(std::string rule, std::string remedy) {
  rules.reasons.push_back({std::move(rule), std::move(remedy)});
  return rules.reasons.size() - 1;
}

std::string RuleList::absolute(std::string_view path) const {
  if (path == "~" || path.starts_with("~/")) return home_ + std::string(path.substr(1));
  return path.starts_with('/') ? std::string(path) : join_path(inputs_.workspace, path);
}

FileType RuleList::type_of(const std::string& real_path) {
  const auto [entry, is_new] = types_.try_emplace(real_path);
  if (is_new) entry->second = file_type(real_path);
  return entry->second;
}

ResolvedPath RuleList::resolve(std::string_view path) {
  return resolve_path(absolute(path), [this](const std::string& step) { return type_of(step); });
}

void RuleList::allow_existing(std::string_view path, Effect effect, ReasonId why) {
  const ResolvedPath resolved = resolve(path);
  if (resolved.type != FileType::missing) allow(resolved, effect, why);
}

void RuleList::allow(const ResolvedPath& path, Effect effect, ReasonId why) {
  policy::PathEntry entry{path.real, effect, false, why};
  if (path.links.empty()) {
    rules.paths.push_back(std::move(entry));
  } else {
    linked_.push_back({std::move(entry), path.links});
  }
}

void RuleList::deny(std::string_view path, Effect effect, ReasonId why, bool locked) {
  ResolvedPath resolved = resolve(path);
  if (!locked && lifts_.contains({resolved.real, effect})) return;
  for (std::string& link : resolved.links) {
    rules.paths.push_back({std::move(link), Effect::deny_write, locked, why});
  }
  // "core.hooksPath = /dev/null" and links to it are common.
  if (resolved.real == "/dev/null") return;
  rules.paths.push_back({std::move(resolved.real), effect, locked, why});
}

void RuleList::pin(const std::string& real_path, ReasonId why) {
  if (lifts_.contains({real_path, Effect::deny_write})) return;
  rules.paths.push_back({real_path, Effect::deny_write, false, why});
}

void RuleList::lift(std::string_view path, Effect effect) {
  const ResolvedPath resolved = resolve(path);
  std::erase_if(rules.paths, [&](const policy::PathEntry& entry) {
    return entry.path == resolved.real && entry.effect == effect && !entry.locked;
  });
  lifts_.emplace(resolved.real, effect);
  if (effect == Effect::deny_write) rules.lifted.push_back(resolved.real);
}

void RuleList::unlift(std::string_view path, Effect effect) {
  lifts_.erase({resolve(path).real, effect});
}

policy::FileRules RuleList::finish() {
  const policy::FileJudge so_far(rules);
  for (LinkedGrant& grant : linked_) {
    // Pins do not count: an earlier run, under another policy, could have planted the link.
    const auto planted = std::ranges::find_if(grant.links, [&](const std::string& link) {
      return so_far.judge(parent_of(link), true).write.allowed &&
             (parent_of(link) != home_ || so_far.judge(link, false).write.allowed) &&
             !sources.contains(std::string(parent_of(link)));
    });
    if (planted == grant.links.end()) {
      for (const std::string& link : grant.links) links[link] = read_link(link).value_or("");
      rules.paths.push_back(std::move(grant.entry));
      continue;
    }
    sources.erase(grant.entry.path);
    const std::string& rule = rules.reasons[grant.entry.reason].rule;
    if (rule.ends_with("(default)")) continue;
    notices.push_back(rule + " is ignored: it leads through the link " + *planted +
                      ", which a sandboxed command could have made. Name the real path instead.");
  }
  return std::move(rules);
}

}  // namespace odh::resolve
