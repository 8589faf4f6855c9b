#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/fd.h"

// TCP sockets. No child inherits one, and no call raises SIGPIPE. A call that does not throw
// leaves the reason for a failure in errno on every system, with EAGAIN for "not yet".
namespace odh {

struct Endpoint {
  std::array<std::uint8_t, 16> address{};  ///< IPv4 is in its IPv6-mapped form.
  std::uint16_t port = 0;

  static Endpoint loopback_v4(std::uint16_t port);
  static Endpoint loopback_v6(std::uint16_t port);
  bool is_v4() const;
  std::string address_text() const;
};

/// A non-blocking listener, whose port no other socket can share. Port 0 takes a free one.
Fd listen_tcp(const Endpoint& local);
/// The next connection, non-blocking; empty on failure.
Fd accept_tcp(int listener);

/// A non-blocking socket with which to reach `remote`.
Fd tcp_socket_for(const Endpoint& remote);
/// The socket becomes writable when the attempt is over. Throws if it fails at once.
void start_connecting(int socket, const Endpoint& remote);
/// Waits up to `timeout_ms` for the attempt; false if it goes on. Throws if it failed.
bool finish_connecting(int socket, const Endpoint& remote, int timeout_ms);
/// The three steps above. Throws SystemError, with ETIMEDOUT after `timeout_ms`.
Fd connect_tcp(const Endpoint& remote, int timeout_ms);

/// Two non-blocking stream sockets, connected to each other.
std::pair<Fd, Fd> connected_sockets();

void set_nonblocking(int socket);
/// Sends small writes at once, and probes a peer that has been silent for `idle_seconds`.
void keep_responsive(int socket, int idle_seconds);

/// These return how many bytes they moved, or -1. Receiving 0 is the end of the stream.
std::ptrdiff_t send_some(int socket, std::string_view bytes);
std::ptrdiff_t receive_some(int socket, std::span<char> buffer);
/// As receive_some for one byte, which stays in the socket.
std::ptrdiff_t peek_byte(int socket);
void end_sending(int socket);

std::uint16_t local_port(int socket);
/// 0 if the connection is gone.
std::uint16_t peer_port(int socket);

}  // namespace odh
