#pragma once

#include <string>

#include "base/environment.h"

namespace odh::resolve {

/// The real path of `flag` if given; else of the git checkout that holds `cwd`; else of `cwd`.
/// Throws Error if `flag` is not a folder.
std::string find_workspace(const std::string& flag, const std::string& cwd, const Environment& env);

/// The folders above `workspace` that are a checkout or have a .odh.json, outermost first.
Strings enclosing_projects(const std::string& workspace, const Environment& env);

}  // namespace odh::resolve
