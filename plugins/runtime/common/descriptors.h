#pragma once

#include <string>
#include <utility>

// Waiting for descriptors, which ends with an exception once `cancel` is readable.
namespace odh::runtime {

class Fd {
 public:
  explicit Fd(int fd = -1) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Whether one of poll's `events` came for `fd`, which may be -1, within `timeout_ms`.
bool wait_for(int fd, short events, int cancel, int timeout_ms = -1);

/// Empty at the end.
std::string read_some(int fd, int cancel);

/// False if the reader has gone. `fd` may be a blocking one.
bool write_all(int fd, std::string_view bytes, int cancel);

/// None, with errno set, if nothing listens there.
Fd connect_to(const std::string& socket_path);

std::pair<Fd, Fd> socket_pair();

}  // namespace odh::runtime
