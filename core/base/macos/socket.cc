#include "base/socket.h"

#include <fcntl.h>

#include "base/socket_calls.h"

namespace odh {
namespace {

/// A child that starts before the flag is set gets nothing either: spawn closes what it is not
/// told to pass on.
Fd prepared(int number) {
  Fd socket(number);
  if (!socket) return socket;
  // This fails only on a connection that is already dead.
  const int on = 1;
  ::setsockopt(number, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  if (::fcntl(number, F_SETFD, FD_CLOEXEC) < 0 || ::fcntl(number, F_SETFL, O_NONBLOCK) < 0) {
    socket.reset();
  }
  return socket;
}

}  // namespace

const int sockets::kKeepAliveIdle = TCP_KEEPALIVE;

Fd sockets::open(int family) {
  return prepared(::socket(family, SOCK_STREAM, 0));
}

Fd accept_tcp(int listener) {
  return prepared(::accept(listener, nullptr, nullptr));
}

}  // namespace odh
