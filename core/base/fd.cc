#include "base/fd.h"

#include <algorithm>

namespace odh {

std::vector<int> numbers_of(const std::vector<Fd>& fds) {
  std::vector<int> numbers(fds.size());
  std::ranges::transform(fds, numbers.begin(), &Fd::get);
  return numbers;
}

std::string read_up_to(int fd, std::size_t limit) {
  std::string bytes;
  while (bytes.size() < limit) {
    const std::string more = read_some(fd, limit - bytes.size());
    if (more.empty()) break;
    bytes += more;
  }
  return bytes;
}

bool wait_readable(int fd, int timeout_ms) {
  return wait_any_readable({&fd, 1}, timeout_ms) != 0;
}

}  // namespace odh
