#pragma once

#include <cerrno>
#include <string>

#include "base/error.h"
#include "base/poll.h"
#include "base/socket.h"

namespace odh::testing {

inline constexpr int kPatienceMs = 10'000;

/// One end of a connection. It blocks, and gives up after ten seconds.
class Peer {
 public:
  explicit Peer(Fd socket) : socket_(std::move(socket)) {}
  static Peer to(std::uint16_t port) {
    return Peer(connect_tcp(Endpoint::loopback_v4(port), kPatienceMs));
  }

  int fd() const { return socket_.get(); }
  void send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const std::ptrdiff_t count = send_some(fd(), bytes);
      if (count < 0 && (errno != EAGAIN || !poll_socket({fd(), false, true}, 6 * kPatienceMs)))
        return;
      if (count > 0) bytes.remove_prefix(count);
    }
  }
  void end() const { end_sending(fd()); }

  /// Less than `size` only at the end of the stream.
  std::string read(std::size_t size) const {
    std::string bytes;
    for (char chunk[65536]; bytes.size() < size;) {
      const std::ptrdiff_t count =
          receive_some(fd(), {chunk, std::min(sizeof chunk, size - bytes.size())});
      if (count == 0) break;
      if (count > 0) {
        bytes.append(chunk, count);
      } else if (errno != EAGAIN || !poll_socket({fd()}, kPatienceMs)) {
        throw_errno("cannot read");
      }
    }
    return bytes;
  }
  std::string rest() const { return read(SIZE_MAX); }
  std::string head() const {
    std::string text;
    while (!text.ends_with("\r\n\r\n")) {
      const std::string byte = read(1);
      if (byte.empty()) break;
      text += byte;
    }
    return text;
  }

 private:
  Fd socket_;
};

}  // namespace odh::testing
