#include "guard/loopback.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "base/clock.h"
#include "base/error.h"
#include "base/listening.h"
#include "base/transport.h"

namespace odh::guard {
namespace {

int on_loopback(int (*call)(int, const sockaddr*, socklen_t), int socket, int family,
                std::uint16_t port) {
  const sockaddr_in v4{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in6 v6{AF_INET6, htons(port), 0, IN6ADDR_LOOPBACK_INIT};
  return family == AF_INET ? call(socket, reinterpret_cast<const sockaddr*>(&v4), sizeof v4)
                           : call(socket, reinterpret_cast<const sockaddr*>(&v6), sizeof v6);
}

/// The runs of a scope share a loopback, and each of them listens on the `shared` ports.
Fd listen_on(std::uint16_t port, bool shared) {
  Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (shared) ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEPORT, &on, sizeof on);
  const int bound = on_loopback(::bind, socket.get(), AF_INET, port);
  // Only the server, as the namespace's owner, may bind a port below 1024.
  if (bound < 0 && errno == EACCES) return socket;
  if (bound < 0 || ::listen(socket.get(), SOMAXCONN) < 0) {
    throw_errno("cannot open port " + std::to_string(port) + " inside the sandbox");
  }
  return socket;
}

}  // namespace

Doors open_doors(const protocol::GuardSpec& spec) {
  Doors doors;
  doors.for_server.emplace_back(check(::open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC),
                                      "cannot open the network namespace"));
  doors.for_server.push_back(listen_on(spec.proxy_port, false));
  for (const std::uint16_t port : spec.host_ports) {
    doors.for_server.push_back(listen_on(port, spec.scoped));
  }
  if (spec.exposes_ports) {
    int ends[2];
    check(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "cannot expose ports");
    doors.dialer.reset(ends[0]);
    doors.for_server.emplace_back(ends[1]);
  }
  return doors;
}

void wait_for_low_ports(const protocol::GuardSpec& spec) {
  const std::int64_t deadline = steady_ms() + 2000;
  for (const std::uint16_t port : spec.host_ports) {
    while (port < IPPORT_RESERVED && !is_listening(port) && steady_ms() < deadline) ::usleep(100);
  }
}

Fd connect_loopback(std::uint16_t port) {
  for (const int family : {AF_INET, AF_INET6}) {
    Fd socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    on_loopback(::connect, socket.get(), family, port);
    // Loopback answers within the call unless the backlog is full; then the socket goes on trying.
    int error = 0;
    socklen_t size = sizeof error;
    const bool started = errno == EINPROGRESS;
    if (started && ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size) == 0 &&
        error == 0) {
      return socket;
    }
  }
  return {};
}

bool dial_for_server(int dialer) {
  std::uint16_t port = 0;
  if (::recv(dialer, &port, sizeof port, 0) != sizeof port) return false;
  const Fd socket = connect_loopback(port);
  return transport::send(dialer, "-", socket ? std::vector{socket.get()} : std::vector<int>());
}

}  // namespace odh::guard
