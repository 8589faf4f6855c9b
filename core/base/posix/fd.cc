#include "base/fd.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/memory_file.h"

namespace odh {

void Fd::reset(int fd) {
  if (fd_ >= 0) {
    const int saved = errno;
    ::close(fd_);
    errno = saved;
  }
  fd_ = fd;
}

Fd Fd::copy_of(int fd) {
  return Fd(check(::fcntl(fd, F_DUPFD_CLOEXEC, 3), "cannot copy a descriptor"));
}

void write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    bytes.remove_prefix(check(written, "cannot write"));
  }
}

std::string read_some(int fd, std::size_t limit) {
  char buffer[16384];
  ssize_t count = 0;
  do {
    count = ::read(fd, buffer, std::min(sizeof buffer, limit));
  } while (count < 0 && errno == EINTR);
  return {buffer, static_cast<std::size_t>(check(count, "cannot read"))};
}

void rewind_file(int fd) {
  ::lseek(fd, 0, SEEK_SET);
}

unsigned wait_any_readable(std::span<const int> fds, int timeout_ms) {
  std::vector<pollfd> entries;
  for (const int fd : fds) entries.push_back({fd, POLLIN, 0});
  while (::poll(entries.data(), entries.size(), timeout_ms) < 0 && errno == EINTR) {
  }
  unsigned ready = 0;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (entries[at].revents != 0) ready |= 1U << at;
  }
  return ready;
}

}  // namespace odh
