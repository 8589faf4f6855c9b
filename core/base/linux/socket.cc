#include "base/socket.h"

#include "base/socket_calls.h"

namespace odh {

const int sockets::kKeepAliveIdle = TCP_KEEPIDLE;

Fd sockets::open(int family) {
  return Fd(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

Fd accept_tcp(int listener) {
  return Fd(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

}  // namespace odh
