#pragma once

#include <map>
#include <vector>

#include "index/tree_index.h"
#include "resolve/rule_list.h"
#include "resolve/tracking.h"

namespace odh::resolve {

struct WorkspaceFindings {
  /// The hidden files in the workspace, with what git knows of them.
  std::map<std::string, Tracked> hidden;
  std::map<std::string, Repository> repositories;  ///< By checkout.
};

/// Adds the rules for what exists in the workspace, as `found` lists it.
WorkspaceFindings add_workspace_rules(RuleList& list, const Inputs& inputs,
                                      const std::vector<index::Found>& found, const GitConfig& user,
                                      Tracking& tracking);

}  // namespace odh::resolve
