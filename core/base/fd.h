#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace odh {

/// Owns a file descriptor; on Windows, one of the C library or a socket (see windows/handles.h).
/// Closing leaves errno alone.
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

/// One read, which waits for the first byte. Empty at the end.
std::string read_some(int fd, std::size_t limit);

/// Reads to the end, but no more than `limit` bytes.
std::string read_up_to(int fd, std::size_t limit);

/// Whether `fd` became readable (or hung up) within `timeout_ms`; -1 waits without limit.
bool wait_readable(int fd, int timeout_ms);

/// The same for several, less any that are negative. Bit n of the result stands for fds[n].
unsigned wait_any_readable(std::span<const int> fds, int timeout_ms);

}  // namespace odh
