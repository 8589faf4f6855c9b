#pragma once

#include <optional>

#include "runner/options.h"

namespace odh::runner {

/// For `odh hook AGENT [--ask] -- CONVERSATION ACCESS COMMAND`, which is what a command of Claude
/// Code or Codex becomes. ACCESS is "read", "write" or "unknown". `--ask` is for Codex's rules to
/// see. Nothing if `args` are something else. Throws Error if the command must not run.
std::optional<Options> hooked_options(Strings args);

}  // namespace odh::runner
