#pragma once

#include <string>

#include "environments/context.h"

// The folder of odh's own programs that every container gets.
namespace odh::environments {

/// Brings the copy of the helper that containers see up to date, and returns its mount.
runtimes::Mount provide_helper(const Context& context);

/// For a remote runtime: a read-only copy of a folder that has only this file of that folder.
runtimes::Mount copy_mount(const Context& context, const std::string& name,
                           const std::string& target);

}  // namespace odh::environments
