#include "base/channel.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/posix/unix_calls.h"
#include "base/transport.h"

namespace odh {
namespace {

union Control {
  cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int) * Channel::kMaxFds)];
};

}  // namespace

bool transport::send(int channel, std::string_view bytes, const std::vector<int>& fds) {
  iovec rest{const_cast<char*>(bytes.data()), bytes.size()};
  Control control{};
  msghdr message{nullptr, 0, &rest, 1, nullptr, 0, 0};
  if (!fds.empty()) {
    const std::size_t size = fds.size() * sizeof(int);
    message.msg_control = &control;
    message.msg_controllen = CMSG_SPACE(size);
    control.header.cmsg_len = CMSG_LEN(size);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    std::memcpy(control.bytes + CMSG_LEN(0), fds.data(), size);
  }
  while (rest.iov_len > 0) {
    const ssize_t count = ::sendmsg(channel, &message, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    rest = {static_cast<char*>(rest.iov_base) + count, rest.iov_len - count};
    message.msg_control = nullptr;
    message.msg_controllen = 0;
  }
  return true;
}

bool transport::receive(int channel, void* buffer, std::size_t size, std::vector<Fd>& fds) {
  iovec rest{buffer, size};
  while (rest.iov_len > 0) {
    Control control;
    msghdr message{nullptr, 0, &rest, 1, &control, sizeof control, 0};
    const ssize_t count = receive_message(channel, message);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    if (const cmsghdr* part = CMSG_FIRSTHDR(&message); part && part->cmsg_type == SCM_RIGHTS) {
      for (const int fd : descriptors_in(*part)) fds.emplace_back(fd);
    }
    if (fds.size() > Channel::kMaxFds) return false;
    rest = {static_cast<char*>(rest.iov_base) + count, rest.iov_len - count};
  }
  return true;
}

void hang_up(int channel) {
  ::shutdown(channel, SHUT_RDWR);
}

Fd connect_unix(const std::string& path) {
  Fd socket = unix_socket();
  if (with_address(::connect, socket.get(), path) < 0 || !peer_is_this_user(socket.get()))
    return {};
  return socket;
}

Fd listen_unix(const std::string& path) {
  Fd socket = unix_socket();
  ::fchmod(socket.get(), 0600);
  ::unlink(path.c_str());
  if (with_address(::bind, socket.get(), path) < 0 || ::listen(socket.get(), SOMAXCONN) < 0) {
    throw_errno("cannot listen on " + path);
  }
  return socket;
}

Fd accept_unix(int listener) {
  Fd socket(accept_connection(listener));
  return socket && peer_is_this_user(socket.get()) ? std::move(socket) : Fd();
}

}  // namespace odh
