#pragma once

#include "resolve/repository.h"
#include "resolve/rule_list.h"

namespace odh::resolve {

/// What the settings make git run or read from the checkout: the hooks' folder, and the scripts of
/// filters, drivers and aliases.
Strings paths_named_by(const GitConfig& config, const Repository& repository,
                       const std::string& home);

/// Makes the files that the user's git config names readable.
void add_git_identity(RuleList& list, const GitConfig& user);

/// Protects what the checkout's settings make git run, beyond the files that the guard knows by
/// their place. For the workspace's own repository, also grants what a commit has to write.
std::optional<Repository> add_checkout(RuleList& list, const std::string& checkout,
                                       const GitConfig& user);

/// A command can make a ".git" in any folder, and a later run that starts there takes that for its
/// workspace. So the repositories around the workspace keep their protection.
void add_enclosing_checkouts(RuleList& list, const GitConfig& user, const Environment& env);

}  // namespace odh::resolve
