#pragma once

#include <sys/socket.h>

#include <string>

#include "base/fd.h"

// The calls on Unix sockets that Linux and macOS spell differently. Every descriptor that they
// make is close-on-exec.
namespace odh {

Fd unix_socket();
/// As accept and recvmsg.
int accept_connection(int listener);
ssize_t receive_message(int socket, msghdr& message);

inline std::span<const int> descriptors_in(const cmsghdr& part) {
  return {reinterpret_cast<const int*>(CMSG_DATA(&part)),
          (part.cmsg_len - CMSG_LEN(0)) / sizeof(int)};
}

bool peer_is_this_user(int socket);

/// Calls bind or connect, also for a path that is too long for an address.
int with_address(int (*call)(int, const sockaddr*, socklen_t), int socket, std::string path);

}  // namespace odh
