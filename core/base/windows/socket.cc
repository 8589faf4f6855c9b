#include "base/socket.h"

#include <cerrno>

#include "base/error.h"
#include "base/poll.h"
#include "base/socket_calls.h"
#include "base/windows/handles.h"

namespace odh {
namespace {

bool stop_blocking(SOCKET socket) {
  u_long on = 1;
  return sockets::with_errno(::ioctlsocket(socket, FIONBIO, &on)) == 0;
}

Fd prepared(SOCKET given) {
  if (sockets::with_errno(given == INVALID_SOCKET ? -1 : 0) < 0) return {};
  Fd socket = adopt_socket(given);
  ::SetHandleInformation(reinterpret_cast<HANDLE>(given), HANDLE_FLAG_INHERIT, 0);
  if (!stop_blocking(given)) socket.reset();
  return socket;
}

bool is_peer_of(const Fd& accepted, const Fd& client) {
  sockaddr_in peer{}, own{};
  int size = sizeof peer;
  auto *peer_bytes = reinterpret_cast<sockaddr*>(&peer),
       *own_bytes = reinterpret_cast<sockaddr*>(&own);
  return ::getpeername(sockets::native(accepted.get()), peer_bytes, &size) == 0 &&
         ::getsockname(sockets::native(client.get()), own_bytes, &size) == 0 &&
         peer.sin_port == own.sin_port && peer.sin_addr.s_addr == own.sin_addr.s_addr;
}

}  // namespace

namespace sockets {

const int kSendFlags = 0;
const int kReceiveFlags = 0;
const int kOwnPort = SO_EXCLUSIVEADDRUSE;  // SO_REUSEADDR would let anyone take the port over.
const int kKeepAliveIdle = 3;              // TCP_KEEPIDLE, which MinGW's headers lack.

void start() {
  static const int failure = [] {
    WSADATA about;
    return ::WSAStartup(MAKEWORD(2, 2), &about);
  }();
  if (failure != 0) throw SystemError("cannot start Windows Sockets", errno_for(failure));
}

Native native(int socket) {
  return socket_of(socket);
}

std::ptrdiff_t with_errno(std::ptrdiff_t result) {
  if (result < 0) errno = errno_for(::WSAGetLastError());
  return result;
}

int errno_for(int code) {
  return odh::errno_for(code);
}

Fd open(int family) {
  start();
  return prepared(::WSASocketW(family, SOCK_STREAM, IPPROTO_TCP, nullptr, 0,
                               WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

}  // namespace sockets

Fd accept_tcp(int listener) {
  return prepared(::accept(sockets::native(listener), nullptr, nullptr));
}

void set_nonblocking(int socket) {
  if (!stop_blocking(sockets::native(socket))) throw_errno("cannot set up a socket");
}

std::pair<Fd, Fd> connected_sockets() {
  constexpr int kPatienceMs = 5000, kSilentSeconds = 3600;
  const Fd listener = listen_tcp(Endpoint::loopback_v4(0));
  Fd client = connect_tcp(Endpoint::loopback_v4(local_port(listener.get())), kPatienceMs);
  // Another program may have connected first.
  while (poll_socket({listener.get()}, kPatienceMs)) {
    Fd accepted = accept_tcp(listener.get());
    if (!accepted) throw_errno("cannot connect two sockets");
    if (!is_peer_of(accepted, client)) continue;
    for (const Fd* end : {&accepted, &client}) keep_responsive(end->get(), kSilentSeconds);
    return {std::move(accepted), std::move(client)};
  }
  throw SystemError("cannot connect two sockets", ETIMEDOUT);
}

}  // namespace odh
