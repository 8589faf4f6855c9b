#include "base/heap.h"

#include <malloc.h>

#include <chrono>

#include "base/detached.h"

namespace odh {

void keep_heap_trimmed() {
  run_detached([] {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::seconds(5));
      ::malloc_trim(0);
    }
  });
}

}  // namespace odh
