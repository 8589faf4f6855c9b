#include "base/socket.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "base/error.h"
#include "base/poll.h"
#include "base/socket_calls.h"
#include "base/system.h"

namespace odh {
namespace {

using sockets::native;
using sockets::with_errno;

/// An endpoint as the system calls take it.
struct SystemAddress {
  SystemAddress() = default;
  explicit SystemAddress(const Endpoint& endpoint) {
    if (endpoint.is_v4()) {
      v4.sin_family = AF_INET;
      v4.sin_port = htons(endpoint.port);
      std::memcpy(&v4.sin_addr, &endpoint.address[12], sizeof v4.sin_addr);
      size = sizeof v4;
    } else {
      v6.sin6_family = AF_INET6;
      v6.sin6_port = htons(endpoint.port);
      std::memcpy(&v6.sin6_addr, endpoint.address.data(), sizeof v6.sin6_addr);
    }
  }
  std::uint16_t port() const { return ntohs(v6.sin6_port); }  // Both families have it here.

  union {
    sockaddr_in6 v6{};
    sockaddr_in v4;
    sockaddr any;
  };
  socklen_t size = sizeof v6;
};

std::ptrdiff_t set_option(int socket, int level, int name, int value) {
  return with_errno(
      ::setsockopt(native(socket), level, name, reinterpret_cast<char*>(&value), sizeof value));
}

[[noreturn]] void fail(std::string_view action, const Endpoint& endpoint, int code) {
  throw SystemError("cannot " + std::string(action) + " port " + std::to_string(endpoint.port) +
                        " of " + endpoint.address_text(),
                    code);
}

/// Windows counts in ints.
int at_most_int(std::size_t size) {
  return static_cast<int>(std::min<std::size_t>(size, INT_MAX));
}

}  // namespace

Endpoint Endpoint::loopback_v4(std::uint16_t port) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 127, 0, 0, 1}, port};
}

Endpoint Endpoint::loopback_v6(std::uint16_t port) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, port};
}

bool Endpoint::is_v4() const {
  return std::equal(address.begin(), address.begin() + 12, loopback_v4(0).address.begin());
}

std::string Endpoint::address_text() const {
  char text[INET6_ADDRSTRLEN];
  return ::inet_ntop(is_v4() ? AF_INET : AF_INET6, &address[is_v4() ? 12 : 0], text, sizeof text);
}

Fd listen_tcp(const Endpoint& local) {
  const SystemAddress address(local);
  Fd listener = sockets::open(address.any.sa_family);
  if (!listener || set_option(listener.get(), SOL_SOCKET, sockets::kOwnPort, 1) < 0 ||
      with_errno(::bind(native(listener.get()), &address.any, address.size)) < 0 ||
      with_errno(::listen(native(listener.get()), SOMAXCONN)) < 0) {
    fail("listen on", local, errno);
  }
  return listener;
}

Fd tcp_socket_for(const Endpoint& remote) {
  Fd socket = sockets::open(remote.is_v4() ? AF_INET : AF_INET6);
  if (!socket) throw_errno("cannot create a socket");
  return socket;
}

void start_connecting(int socket, const Endpoint& remote) {
  const SystemAddress address(remote);
  if (with_errno(::connect(native(socket), &address.any, address.size)) == 0) return;
  constexpr int kUnderWay = kSystem == System::windows ? EAGAIN : EINPROGRESS;
  if (errno != kUnderWay) fail("connect to", remote, errno);
}

bool finish_connecting(int socket, const Endpoint& remote, int timeout_ms) {
  if (!poll_socket({socket, false, true}, timeout_ms)) return false;
  int code = 0;
  socklen_t size = sizeof code;
  if (with_errno(::getsockopt(native(socket), SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&code),
                              &size)) < 0) {
    fail("connect to", remote, errno);
  }
  if (code != 0) fail("connect to", remote, sockets::errno_for(code));
  return true;
}

Fd connect_tcp(const Endpoint& remote, int timeout_ms) {
  Fd socket = tcp_socket_for(remote);
  start_connecting(socket.get(), remote);
  if (!finish_connecting(socket.get(), remote, timeout_ms)) fail("connect to", remote, ETIMEDOUT);
  return socket;
}

void keep_responsive(int socket, int idle_seconds) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, IPPROTO_TCP, sockets::kKeepAliveIdle, idle_seconds);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
}

std::ptrdiff_t send_some(int socket, std::string_view bytes) {
  return with_errno(
      ::send(native(socket), bytes.data(), at_most_int(bytes.size()), sockets::kSendFlags));
}

std::ptrdiff_t receive_some(int socket, std::span<char> buffer) {
  return with_errno(
      ::recv(native(socket), buffer.data(), at_most_int(buffer.size()), sockets::kReceiveFlags));
}

std::ptrdiff_t peek_byte(int socket) {
  char byte = 0;
  return with_errno(::recv(native(socket), &byte, 1, sockets::kReceiveFlags | MSG_PEEK));
}

void end_sending(int socket) {
  constexpr int kWriting = 1;  // SHUT_WR and SD_SEND.
  ::shutdown(native(socket), kWriting);
}

std::uint16_t local_port(int socket) {
  SystemAddress address;
  check(with_errno(::getsockname(native(socket), &address.any, &address.size)),
        "cannot read a socket's port");
  return address.port();
}

std::uint16_t peer_port(int socket) {
  SystemAddress address;
  return ::getpeername(native(socket), &address.any, &address.size) == 0 ? address.port() : 0;
}

}  // namespace odh
