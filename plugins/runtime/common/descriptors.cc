#include "common/descriptors.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

namespace odh::runtime {

Fd::~Fd() {
  const int before = errno;
  if (fd_ >= 0) ::close(fd_);
  errno = before;
}

bool wait_for(int fd, short events, int cancel, int timeout_ms) {
  pollfd watched[] = {{fd, events}, {cancel, POLLIN}};
  while (::poll(watched, 2, timeout_ms) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "poll");
  }
  if (watched[1].revents != 0) throw std::runtime_error("cancelled");
  return watched[0].revents != 0;
}

std::string read_some(int fd, int cancel) {
  char buffer[65536];
  for (;;) {
    wait_for(fd, POLLIN, cancel);
    const ssize_t count = ::read(fd, buffer, sizeof buffer);
    if (count >= 0) return {buffer, static_cast<std::size_t>(count)};
    if (errno != EINTR && errno != EAGAIN) return "";
  }
}

bool write_all(int fd, std::string_view bytes, int cancel) {
  while (!bytes.empty()) {
    wait_for(fd, POLLOUT, cancel);
    ssize_t count = ::send(fd, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno == ENOTSOCK) {
      // As much as a pipe that is ready takes without blocking.
      count = ::write(fd, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
    }
    if (count < 0 && errno != EINTR && errno != EAGAIN) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

Fd connect_to(const std::string& socket_path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (socket_path.size() >= sizeof address.sun_path) {
    errno = ENAMETOOLONG;
    return Fd();
  }
  socket_path.copy(address.sun_path, socket_path.size());
  Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!socket || ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) < 0)
    return Fd();
  return socket;
}

std::pair<Fd, Fd> socket_pair() {
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

}  // namespace odh::runtime
