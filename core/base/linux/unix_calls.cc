#include "base/posix/unix_calls.h"

#include <fcntl.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/path.h"

namespace odh {

bool peer_is_this_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

int with_address(int (*call)(int, const sockaddr*, socklen_t), int socket, std::string path) {
  sockaddr_un address{AF_UNIX, {}};
  Fd folder;
  if (path.size() >= sizeof address.sun_path) {
    folder.reset(::open(std::string(parent_of(path)).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    path = join_path("/proc/self/fd/" + std::to_string(folder.get()), name_of(path));
  }
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

Fd unix_socket() {
  return Fd(check(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot create a socket"));
}

std::pair<Fd, Fd> socket_pair() {
  int ends[2];
  check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "cannot create a socket pair");
  return {Fd(ends[0]), Fd(ends[1])};
}

int accept_connection(int listener) {
  return ::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
}

ssize_t receive_message(int socket, msghdr& message) {
  return ::recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
}

Pipe make_pipe() {
  int ends[2];
  check(::pipe2(ends, O_CLOEXEC), "cannot create a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

}  // namespace odh
