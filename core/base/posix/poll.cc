#include "base/poll.h"

#include <poll.h>

#include <vector>

namespace odh {

bool poll_sockets(std::span<Polled> sockets, int timeout_ms) {
  std::vector<pollfd> entries;
  entries.reserve(sockets.size());
  for (const Polled& it : sockets) {
    const int events = (it.wants_read ? POLLIN : 0) | (it.wants_write ? POLLOUT : 0);
    entries.push_back({events != 0 ? it.socket : -1, static_cast<short>(events), 0});
  }
  const bool any = ::poll(entries.data(), static_cast<nfds_t>(entries.size()), timeout_ms) > 0;
  for (std::size_t at = 0; at < sockets.size(); ++at) {
    sockets[at].readable = sockets[at].wants_read && (entries[at].revents & ~POLLOUT) != 0;
    sockets[at].writable = sockets[at].wants_write && (entries[at].revents & ~POLLIN) != 0;
  }
  return any;
}

}  // namespace odh
