#pragma once

#include "cli/command.h"

namespace odh::cli {

/// Finds the command that `arguments` name and fills in what `invocation` takes from them.
/// Returns null after printing the help or the version. Throws UsageError.
const Command* parse_arguments(const Commands& commands, Strings arguments, Invocation& invocation);

}  // namespace odh::cli
