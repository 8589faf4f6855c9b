#pragma once

#include "cli/command.h"

namespace odh::cli {

/// `odh exec`. It passes on the streams, the terminal and signals, and gives the command's status.
int exec_in_environment(const Invocation& call);

}  // namespace odh::cli
