#pragma once

#include <optional>

#include "base/denial.h"
#include "protocol/limit_denials.h"

namespace odh::guard {

/// The process limit, if the sandbox is over it now.
std::optional<Denial> process_limit_hit(const protocol::Limits& limits);

/// The memory limit, if the sandbox is over it now. Memory is what only swap could free: the
/// processes' own pages, each shared page once, and the files in /dev/shm.
std::optional<Denial> memory_limit_hit(const protocol::Limits& limits);

}  // namespace odh::guard
