#include "base/poll.h"

#include <algorithm>
#include <vector>

#include "base/socket_calls.h"

// WSAPoll is no use here: it keeps reporting a peer's half-close to one who waits only to write.
namespace odh {
namespace {

/// An fd_set of any size: a count in the first place, and then the sockets.
class SocketSet {
 public:
  void add(int socket) {
    places_.push_back(sockets::native(socket));
    ++places_[0];
  }
  bool empty() const { return places_.size() == 1; }
  fd_set* get() { return empty() ? nullptr : reinterpret_cast<fd_set*>(places_.data()); }

  /// Takes in what select left in the set.
  void settle() {
    places_.resize(1 + static_cast<u_int>(places_[0]));
    std::sort(places_.begin() + 1, places_.end());
  }
  bool has(int socket) const {
    return std::binary_search(places_.begin() + 1, places_.end(), sockets::native(socket));
  }

 private:
  static_assert(offsetof(fd_set, fd_array) == sizeof(SOCKET));
  std::vector<SOCKET> places_ = {0};
};

}  // namespace

bool poll_sockets(std::span<Polled> sockets, int timeout_ms) {
  SocketSet reading, writing, refused;
  for (Polled& it : sockets) {
    it.readable = it.writable = false;
    if (it.wants_read) reading.add(it.socket);
    if (it.wants_write) writing.add(it.socket);
    if (it.wants_write) refused.add(it.socket);
  }
  timeval timeout{timeout_ms / 1000, timeout_ms % 1000 * 1000};
  if (::select(0, reading.get(), writing.get(), refused.get(),
               timeout_ms < 0 ? nullptr : &timeout) <= 0) {
    return false;
  }
  for (SocketSet* set : {&reading, &writing, &refused}) set->settle();
  for (Polled& it : sockets) {
    it.readable = reading.has(it.socket);
    it.writable = writing.has(it.socket) || refused.has(it.socket);
  }
  return true;
}

}  // namespace odh
