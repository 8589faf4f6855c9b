#include "base/channel.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

#include "base/path.h"

namespace odh {
namespace {

struct Header {
  std::uint32_t type, size;
};

union Control {
  cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int) * Channel::kMaxFds)];
};

/// Fills `buffer`, collecting any descriptors that arrive with it.
bool receive_exactly(int socket, void* buffer, std::size_t size, std::vector<Fd>& fds) {
  iovec rest{buffer, size};
  while (rest.iov_len > 0) {
    Control control;
    msghdr message{nullptr, 0, &rest, 1, &control, sizeof control, 0};
    const ssize_t count = ::recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    if (const cmsghdr* part = CMSG_FIRSTHDR(&message); part && part->cmsg_type == SCM_RIGHTS) {
      const auto* numbers = reinterpret_cast<const int*>(CMSG_DATA(part));
      for (std::size_t i = 0; i < (part->cmsg_len - CMSG_LEN(0)) / sizeof(int); ++i) {
        fds.emplace_back(numbers[i]);
      }
    }
    rest = {static_cast<char*>(rest.iov_base) + count, rest.iov_len - count};
  }
  return true;
}

bool peer_is_this_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

/// Calls bind or connect. A path too long for the address goes through its folder's descriptor.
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

}  // namespace

bool Channel::send_raw(std::uint32_t type, std::string_view body,
                       const std::vector<int>& fds) const {
  if (body.size() > kMaxBody || fds.size() > kMaxFds) {
    throw Error("a message between odh's programs is too large. Use fewer rules or ports.");
  }
  const Header header{type, static_cast<std::uint32_t>(body.size())};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  bytes += body;
  iovec rest{bytes.data(), bytes.size()};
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
    const ssize_t count = ::sendmsg(fd(), &message, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    rest = {static_cast<char*>(rest.iov_base) + count, rest.iov_len - count};
    message.msg_controllen = 0;
  }
  return true;
}

std::optional<Message> Channel::receive() const {
  Message message;
  Header header{};
  if (!receive_exactly(fd(), &header, sizeof header, message.fds) || header.size > kMaxBody) {
    return std::nullopt;
  }
  message.type = header.type;
  message.body.resize(header.size);
  if (!receive_exactly(fd(), message.body.data(), header.size, message.fds)) return std::nullopt;
  return message;
}

std::pair<Fd, Fd> socket_pair() {
  int ends[2];
  check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "cannot create a socket pair");
  return {Fd(ends[0]), Fd(ends[1])};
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
  Fd socket(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
  return socket && peer_is_this_user(socket.get()) ? std::move(socket) : Fd();
}

}  // namespace odh
