#pragma once

#include <cstdint>

namespace odh {

std::int64_t unix_time_ms();

/// Milliseconds on a clock that never jumps; only differences mean anything.
std::int64_t steady_ms();

}  // namespace odh
