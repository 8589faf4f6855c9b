#pragma once

#include <memory>

#include "cli/command.h"
#include "config/config.h"

namespace odh::cli {

std::string current_folder();

/// The absolute path of the folder that an option or positional names, else of the current one.
std::string folder_given(const Invocation& invocation, const std::string& name);

/// The config that a command was told to use. Throws UsageError.
config::Config load_config(const Invocation& invocation);

/// The same, with what the projects around `workspace` deny.
std::shared_ptr<const config::Config> load_config_for(const Invocation& invocation,
                                                      const std::string& workspace);

/// The root of the git checkout that holds the current folder, else the current folder.
std::string current_workspace();

/// For programs that run unconfined: nothing on its PATH is relative, or in the current workspace.
/// A folder that holds the home folder is where people happen to be, and counts as none.
Environment safe_env(const Invocation& invocation);

}  // namespace odh::cli
