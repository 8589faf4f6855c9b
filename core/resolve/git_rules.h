#pragma once

#include "resolve/repository.h"
#include "resolve/rule_list.h"

namespace odh::resolve {

/// Makes the files that the user's git config names readable.
void add_git_identity(RuleList& list, const GitConfig& user);

/// Protects what this repository's settings make git run, beyond the files that the guard knows by
/// their place. For the workspace's own repository, also grants what a commit has to write.
void add_repository_rules(RuleList& list, const Repository& repository, const GitConfig& user);

}  // namespace odh::resolve
