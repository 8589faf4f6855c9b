#include "resolve/workspace_names.h"

#include <algorithm>

#include "base/spelling.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

bool is_secret_by_default(policy::Names path) {
  static const std::vector<policy::Pattern> patterns(defaults().workspace_secrets.begin(),
                                                     defaults().workspace_secrets.end());
  const int match = policy::last_match(patterns, path.last(1), false);
  return match >= 0 && !patterns[match].lifts();
}

bool is_dependency(std::string_view name) {
  return contains(defaults().dependency_folders, name);
}

bool is_protected(std::string_view name) {
  const auto listed = [](std::string_view key) {
    return contains(defaults().agent_names, key) || contains(defaults().root_names, key);
  };
  return kSystem == System::gnu_linux ? listed(name) : listed(folded(name));
}

}  // namespace

WorkspaceNames::WorkspaceNames(const config::Sandbox& settings) {
  for (const config::Entry& entry : settings.deny_workspace_patterns) {
    patterns_.emplace_back(entry.value);
  }
  for (const config::Entry& entry : settings.deny_binaries)
    programs_.push_back(program_key(entry.value));
}

std::string WorkspaceNames::key(const config::Sandbox& settings) {
  std::string key;
  for (const config::Entries* entries :
       {&settings.deny_workspace_patterns, &settings.deny_binaries}) {
    for (const config::Entry& entry : *entries) key += entry.value + '\0';
    key += '\0';
  }
  return key;
}

int WorkspaceNames::pattern_for(policy::Names path, FileType type) const {
  return policy::last_match(patterns_, path, type == FileType::folder);
}

WorkspaceNames::Kind WorkspaceNames::kind_of(policy::Names path, FileType type) const {
  const std::string_view name = path.back();
  const policy::Names parents = path.first(path.size() - 1);
  if (kSystem == System::gnu_linux ? name == ".git" : folded(name) == ".git")
    return Kind::repository;
  const int match = pattern_for(path, type);
  if (match >= 0 && !patterns_[match].lifts()) return Kind::denied;
  Kind kind = Kind::ordinary;
  if (type != FileType::folder && match < 0 && is_secret_by_default(path)) {
    kind = Kind::secret;
  } else if (is_protected(name) ||
             (type == FileType::link && std::ranges::any_of(parents, is_protected))) {
    kind = Kind::runs_on_host;
  }
  if (kind != Kind::ordinary && std::ranges::none_of(parents, is_dependency)) return kind;
  const bool denied =
      type != FileType::folder && !programs_.empty() && contains(programs_, program_key(name));
  return denied ? Kind::program : Kind::ordinary;
}

index::Filter WorkspaceNames::filter() const {
  return {[names = *this](policy::Names path, FileType type) {
    const Kind kind = names.kind_of(path, type);
    // Only the user's own rules reach into dependency folders.
    const bool skipped = type == FileType::folder && names.patterns_.empty() &&
                         names.programs_.empty() && is_dependency(path.back());
    return index::Choice{kind != Kind::ordinary,
                         kind != Kind::repository && kind != Kind::denied && !skipped};
  }};
}

}  // namespace odh::resolve
