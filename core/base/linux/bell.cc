#include <sys/eventfd.h>

#include "base/error.h"
#include "base/poll.h"

namespace odh {

Bell::Bell() : heard_(check(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot create an event")) {}

void Bell::ring() const {
  ::eventfd_write(fd(), 1);
}

void Bell::clear() const {
  eventfd_t rings = 0;
  ::eventfd_read(fd(), &rings);
}

}  // namespace odh
