#pragma once

namespace odh {

/// From now on, freed memory goes back to the system within seconds. glibc would keep all that a
/// flood once needed.
void keep_heap_trimmed();

}  // namespace odh
