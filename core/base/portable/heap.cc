#include "base/heap.h"

namespace odh {

// These systems' allocators do so by themselves.
void keep_heap_trimmed() {}

}  // namespace odh
