#include "base/socket.h"

#include <fcntl.h>

#include "base/channel.h"
#include "base/error.h"
#include "base/socket_calls.h"

namespace odh {
namespace sockets {

const int kSendFlags = MSG_NOSIGNAL | MSG_DONTWAIT;
const int kReceiveFlags = MSG_DONTWAIT;
const int kOwnPort = SO_REUSEADDR;

void start() {}

Native native(int socket) {
  return socket;
}

std::ptrdiff_t with_errno(std::ptrdiff_t result) {
  return result;
}

int errno_for(int code) {
  return code;
}

}  // namespace sockets

void set_nonblocking(int socket) {
  check(::fcntl(socket, F_SETFL, O_NONBLOCK), "cannot set up a socket");
}

std::pair<Fd, Fd> connected_sockets() {
  std::pair<Fd, Fd> ends = socket_pair();
  set_nonblocking(ends.first.get());
  set_nonblocking(ends.second.get());
  return ends;
}

}  // namespace odh
