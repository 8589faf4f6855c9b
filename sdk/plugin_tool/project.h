#pragma once

#include <string>

#include "base/environment.h"

// A plugin's source folder.
namespace odh::plugin_tool {

/// Makes the folder `name` from the templates. `language` is "c" or "cpp".
void create_project(const std::string& kind, const std::string& name, const std::string& language);

/// Builds a CMake project in its folder `build`, against this install's SDK.
void build_project(const std::string& folder, const Environment& env);

}  // namespace odh::plugin_tool
