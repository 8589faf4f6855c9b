#include "guard/call.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "guard/caller.h"

namespace odh::guard {

Reply Reply::of_open(int fd, int flags) {
  if (fd < 0) return of(fd);
  return {0, Fd(fd), (flags & O_CLOEXEC) != 0};
}

void Call::read(std::uint64_t address, void* into, std::size_t size) const {
  const iovec local{into, size}, remote{reinterpret_cast<void*>(address), size};
  if (or_fail(::process_vm_readv(thread(), &local, 1, &remote, 1, 0)) != ssize_t(size)) {
    throw Errno{EFAULT};
  }
}

std::string Call::read(std::uint64_t address, std::size_t size) const {
  std::string bytes(size, '\0');
  read(address, bytes.data(), size);
  return bytes;
}

void Call::write(std::uint64_t address, const void* from, std::size_t size) const {
  const iovec local{const_cast<void*>(from), size}, remote{reinterpret_cast<void*>(address), size};
  const std::unique_lock no_new_threads = hold_thread_starts();
  if (is_guard(thread())) throw Errno{ESRCH};
  or_fail(::process_vm_writev(thread(), &local, 1, &remote, 1, 0));
}

std::string Call::read_path(int index) const {
  constexpr std::size_t kPage = 4096;
  char path[PATH_MAX];
  // The page after the string's end may be unmapped, so no read crosses a page boundary.
  for (std::size_t have = 0; have < sizeof path;) {
    const std::uint64_t address = arg(index) + have;
    const std::size_t size = std::min(kPage - address % kPage, sizeof path - have);
    read(address, path + have, size);
    if (std::memchr(path + have, '\0', size) != nullptr) return path;
    have += size;
  }
  throw Errno{ENAMETOOLONG};
}

std::string Call::path_arg(int index) {
  return paths_.emplace_back(index, read_path(index)).second;
}

bool Call::repeats(const Call& earlier) const {
  return thread() == earlier.thread() &&
         std::memcmp(&notice_.data, &earlier.notice_.data, sizeof notice_.data) == 0 &&
         std::ranges::all_of(earlier.paths_, [&](const auto& path) {
           return read_path(path.first) == path.second;
         });
}

}  // namespace odh::guard
