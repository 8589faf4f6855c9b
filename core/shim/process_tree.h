#pragma once

#include <sys/types.h>

#include <map>

// What Linux and macOS each offer for keeping track of descendants.
namespace odh::shim {

/// Every process that can be seen. One that has left the tree of `top` counts as its child, if
/// the system can tell.
std::multimap<pid_t, pid_t> children_by_parent(pid_t top);

/// From now on, this process inherits its descendants' orphans, if the system can do that.
void adopt_orphans();

/// As waitpid for any child, without waiting.
pid_t reap_any(int& status);

/// Keeps other processes of this user from taking this one's descriptors.
void refuse_tracing();

}  // namespace odh::shim
