#pragma once

#include "base/text.h"

namespace odh::resolve {

/// The lists of config/default-policy.json that concern files.
struct Defaults {
  Strings system, root_only, temp, toolchains, toolchain_variables, caches, credentials,
      home_private, home_start_up, workspace_secrets, dependency_folders, agent_names, root_names;
};

const Defaults& defaults();

}  // namespace odh::resolve
