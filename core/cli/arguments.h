#pragma once

#include "cli/program.h"

namespace odh::cli {

/// Finds the command that `arguments` name and fills in what `invocation` takes from them.
/// Returns null after printing the help or the version. Throws UsageError.
const Command* parse_arguments(const Program& program, Strings arguments, Invocation& invocation);

}  // namespace odh::cli
