#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace odh {

/// Owns a file descriptor. Closing leaves errno alone.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Fd() { reset(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void reset(int fd = -1);

  /// A close-on-exec copy of a borrowed descriptor.
  static Fd copy_of(int fd);

 private:
  int fd_ = -1;
};

std::vector<int> numbers_of(const std::vector<Fd>& fds);

struct Pipe {
  Fd read, write;
};
Pipe make_pipe();

void write_all(int fd, std::string_view bytes);

/// Reads to the end, but no more than `limit` bytes.
std::string read_up_to(int fd, std::size_t limit);

/// Whether `fd` became readable (or hung up) within `timeout_ms`; -1 waits without limit.
bool wait_readable(int fd, int timeout_ms);

}  // namespace odh
