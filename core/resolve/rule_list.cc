#include "resolve/rule_list.h"

#include <algorithm>

#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {

RuleList::RuleList(const Inputs& inputs) : inputs_(inputs) {
  rules.workspace = inputs.workspace;
  home_ = inputs.locations.home;
  const ResolvedPath home = resolve("~");
  home_ = home.real;
  for (const std::string& link : home.links) links[link] = read_link(link).value_or("");

  writable_ = {inputs.workspace};
  for (const std::string& path : defaults().temp) usual_temp_.push_back(resolve(path).real);
  writable_.insert(writable_.end(), usual_temp_.begin(), usual_temp_.end());
  for (const std::string& path : chosen_temp_folders(inputs.env))
    writable_.push_back(resolve(path).real);
  for (const config::Entry& entry : inputs.settings.allow_write) {
    writable_.push_back(resolve(entry.value).real);
  }
}

const std::string* RuleList::planted_link(const ResolvedPath& path) const {
  // Denials do not count: a workspace can bring them about after the link is made.
  for (const std::string& link : path.links) {
    if (could_be_made(link)) return &link;
  }
  return nullptr;
}

bool RuleList::could_be_made(const std::string& real_path) const {
  return std::ranges::any_of(writable_, [&](const std::string& folder) {
    const bool shielded = is_within(real_path, home_) && !is_within(folder, home_);
    return is_within(parent_of(real_path), folder) && !shielded;
  });
}

std::string RuleList::lifted_path(std::string_view path) {
  ResolvedPath resolved = resolve(path);
  return planted_link(resolved) != nullptr ? absolute_path(absolute(path), "/")
                                           : std::move(resolved.real);
}

RuleList::ReasonId RuleList::reason(std::string rule, std::string remedy) {
  rules.reasons.push_back({std::move(rule), std::move(remedy)});
  return rules.reasons.size() - 1;
}

std::string RuleList::absolute(std::string_view path) const {
  if (path == "~" || path.starts_with("~/")) return home_ + std::string(path.substr(1));
  return anchored(path, inputs_.workspace);
}

FileType RuleList::type_of(const std::string& real_path) {
  const auto [entry, is_new] = types_.try_emplace(real_path);
  if (is_new) entry->second = file_type(real_path);
  return entry->second;
}

ResolvedPath RuleList::resolve(std::string_view path) {
  return resolve_path(absolute(path), {[this](const std::string& step) { return type_of(step); }});
}

void RuleList::allow_existing(std::string_view path, Effect effect, ReasonId why) {
  const ResolvedPath resolved = resolve(path);
  if (resolved.type != FileType::missing) allow(resolved, effect, why);
}

bool RuleList::allow(const ResolvedPath& path, Effect effect, ReasonId why) {
  if (const std::string* link = planted_link(path)) {
    const std::string& rule = rules.reasons[why].rule;
    if (!rule.ends_with("(default)")) {
      notices.push_back(rule + " is ignored: it leads through the link " + *link +
                        ", which a sandboxed command could have made. Name the real path instead.");
    }
    return false;
  }
  for (const std::string& link : path.links) links[link] = read_link(link).value_or("");
  rules.paths.push_back({path.real, effect, false, why});
  return true;
}

void RuleList::deny(std::string_view path, Effect effect, ReasonId why, bool locked) {
  ResolvedPath resolved = resolve(path);
  if (!locked &&
      (lifts_.contains({resolved.real, effect}) || lifts_.contains({absolute(path), effect})))
    return;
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
  const std::string lifted = lifted_path(path);
  std::erase_if(rules.paths, [&](const policy::PathEntry& entry) {
    return entry.path == lifted && entry.effect == effect && !entry.locked;
  });
  lifts_.emplace(lifted, effect);
  if (effect == Effect::deny_write) rules.lifted.push_back(lifted);
}

void RuleList::unlift(std::string_view path, Effect effect) {
  lifts_.erase({lifted_path(path), effect});
}

}  // namespace odh::resolve
