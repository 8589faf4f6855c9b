#pragma once

#include "index/index_pool.h"
#include "resolve/rule_list.h"

// The built-in rules that do not depend on what is in the workspace.
namespace odh::resolve {

/// System folders, temp, the home folder with its toolchains, caches and credentials.
void add_default_rules(RuleList& list, const Inputs& inputs);

/// odh's own files, which no rule can open.
void add_own_files(RuleList& list, const Inputs& inputs);

/// For root: hides what in /etc and /sys an ordinary user could not read.
void add_root_rules(RuleList& list, index::IndexPool& indexes);

/// Where odh keeps a workspace's caches and its lock.
std::string project_folder(const Locations& locations, const std::string& workspace);

}  // namespace odh::resolve
