#pragma once

#include <stop_token>

namespace odh {

/// Sleeps, but not past a stop. False if it was stopped.
bool pause_for(int ms, const std::stop_token& stop);

}  // namespace odh
