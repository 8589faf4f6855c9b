#pragma once

#include "base/environment.h"
#include "base/text.h"

namespace odh::resolve {

/// The lists of config/default-policy.json that concern files.
struct Defaults {
  Strings system, root_only, temp, temp_variables, program_folders, program_trees, git_configs,
      toolchains, toolchain_variables, caches, credentials, agent_config, home_private,
      home_start_up, workspace_secrets, dependency_folders, agent_names, root_names;
};

Defaults defaults_for(System system);
/// This system's.
const Defaults& defaults();

/// Default paths, and the same again wherever the caller's variables have moved their folders.
Strings also_moved(Strings paths, const Environment& env);

/// The temp folders that the caller's variables name.
Strings chosen_temp_folders(const Environment& env);

}  // namespace odh::resolve
