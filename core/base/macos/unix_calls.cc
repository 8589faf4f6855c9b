#include "base/posix/unix_calls.h"

#include <fcntl.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

#include "base/channel.h"
#include "base/path.h"

/// Gives the calling thread a current folder of its own; -1 takes it away. It has no header.
extern "C" int pthread_fchdir_np(int folder);

namespace odh {
namespace {

/// The flag comes a moment late, which is harmless: spawn closes all that it was not given.
int closed_on_exec(int fd) {
  if (fd >= 0) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  return fd;
}

int prepared(int socket) {
  const int on = 1;
  if (socket >= 0) ::setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return closed_on_exec(socket);
}

}  // namespace

bool peer_is_this_user(int socket) {
  uid_t user = 0;
  gid_t group = 0;
  return ::getpeereid(socket, &user, &group) == 0 && user == ::geteuid();
}

int with_address(int (*call)(int, const sockaddr*, socklen_t), int socket, std::string path) {
  sockaddr_un address{sizeof address, AF_UNIX, {}};
  Fd folder;
  if (path.size() >= sizeof address.sun_path) {
    folder.reset(::open(std::string(parent_of(path)).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || ::pthread_fchdir_np(folder.get()) != 0) return -1;
    path = std::string(name_of(path));
  }
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int result = call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  const int error = errno;
  if (folder) ::pthread_fchdir_np(-1);
  errno = error;
  return result;
}

Fd unix_socket() {
  return Fd(check(prepared(::socket(AF_UNIX, SOCK_STREAM, 0)), "cannot create a socket"));
}

std::pair<Fd, Fd> socket_pair() {
  int ends[2];
  check(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "cannot create a socket pair");
  return {Fd(prepared(ends[0])), Fd(prepared(ends[1]))};
}

int accept_connection(int listener) {
  return prepared(::accept(listener, nullptr, nullptr));
}

ssize_t receive_message(int socket, msghdr& message) {
  const ssize_t count = ::recvmsg(socket, &message, 0);
  const cmsghdr* part = count > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (part != nullptr && part->cmsg_type == SCM_RIGHTS) {
    for (const int fd : descriptors_in(*part)) closed_on_exec(fd);
  }
  return count;
}

Pipe make_pipe() {
  int ends[2];
  check(::pipe(ends), "cannot create a pipe");
  return {Fd(closed_on_exec(ends[0])), Fd(closed_on_exec(ends[1]))};
}

}  // namespace odh
