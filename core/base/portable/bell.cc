#include <tuple>

#include "base/poll.h"
#include "base/socket.h"

namespace odh {

Bell::Bell() {
  std::tie(heard_, rung_) = connected_sockets();
}

void Bell::ring() const {
  send_some(rung_.get(), "!");
}

void Bell::clear() const {
  char rings[4096];
  while (receive_some(fd(), rings) == std::ssize(rings)) continue;
}

}  // namespace odh
