#pragma once

#include "config/config.h"
#include "config/project.h"
#include "config/source.h"

// The `bash_sandbox` block of an opencode.json. Both functions throw UsageError.
namespace odh::config {

/// Lays a block from the user's own file over `config`. Variables still win. Keys that odh does
/// not honour are named in `notices`.
Config with_bash_sandbox(const Config& config, const Json& block, const Source& source);

/// A block from a project's file, as if it were in .odh.json. `provider` is passed over.
ProjectFile bash_sandbox_as_project(const Json& block, const Source& source);

}  // namespace odh::config
