#include "base/descriptor_limit.h"

namespace odh {

// Windows has no limit per process. This is the number of ports that it has for connecting.
std::size_t descriptor_limit() {
  return 16384;
}

void raise_descriptor_limit() {}

}  // namespace odh
