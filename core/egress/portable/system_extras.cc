#include "egress/system_extras.h"

#include <cerrno>

namespace odh::egress {

void shield_from_signals() {}

void stop_pacing(int /*socket*/) {}

std::ptrdiff_t receive_descriptor(int /*socket*/, Fd& /*carried*/) {
  errno = ENOTSUP;
  return -1;
}

}  // namespace odh::egress
