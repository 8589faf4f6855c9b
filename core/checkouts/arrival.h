#pragma once

#include <string>

#include "checkouts/workbench.h"

namespace odh::checkouts {

/// Moves the checkout's files from one tree to another, and returns the index that goes with them.
/// Throws Error, having changed nothing, if that would replace a file that the user has changed or
/// that git does not track, ignored ones too. It goes on from an attempt that was cut short.
Fd update_files(Workbench& bench, const std::string& from, const std::string& to);

}  // namespace odh::checkouts
