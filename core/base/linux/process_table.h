#pragma once

#include <sys/types.h>

#include <map>

namespace odh {

/// Every process that can be seen, by its parent.
std::multimap<pid_t, pid_t> process_table();

}  // namespace odh
