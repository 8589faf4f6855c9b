#pragma once

#include <string>

#include "runtimes/runtime.h"

// What engines and containers print, on its way to the user.
namespace odh::environments {

/// Takes any bytes, and passes on whole lines that are safe for a terminal, without their colours.
/// The last copy passes on an unfinished line. Thread-safe.
runtimes::Progress for_hostile_text(const runtimes::Progress& safe);

/// Also writes the first 4 MiB to the log of the environment's last start, which it replaces.
runtimes::Progress with_start_log(const runtimes::Progress& progress, const std::string& store);

std::string read_start_log(const std::string& store);

}  // namespace odh::environments
