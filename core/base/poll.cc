#include "base/poll.h"

namespace odh {

bool poll_socket(Polled socket, int timeout_ms) {
  return poll_sockets({&socket, 1}, timeout_ms);
}

}  // namespace odh
