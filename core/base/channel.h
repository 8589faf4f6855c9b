#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fd.h"
#include "base/wire.h"

namespace odh {

struct Message {
  std::uint32_t type = 0;
  std::string body;
  std::vector<Fd> fds;

  template <class T>
  bool is() const {
    return type == T::kType;
  }
  template <class T>
  T as() const {
    return wire::decode<T>(body);
  }
};

/// Typed messages, with descriptors attached, over a blocking Unix stream socket. On Windows it is
/// a named pipe, and carries no descriptors. A message type is a wire struct with a
/// `static constexpr std::uint32_t kType`.
class Channel {
 public:
  static constexpr std::size_t kMaxBody = 64 << 20;
  static constexpr std::size_t kMaxFds = 250;

  Channel() = default;
  explicit Channel(Fd socket) : socket_(std::move(socket)) {}

  /// False if the other end has gone.
  template <class T>
  bool send(const T& message, const std::vector<int>& fds = {}) const {
    return send_raw(T::kType, wire::encode(message), fds);
  }
  bool send_raw(std::uint32_t type, std::string_view body, const std::vector<int>& fds) const;

  /// Waits for the next message; nothing if the other end has gone. Never reads ahead.
  std::optional<Message> receive() const;

  int fd() const { return socket_.get(); }
  explicit operator bool() const { return static_cast<bool>(socket_); }

 private:
  Fd socket_;
};

/// Makes a channel's reads and writes fail at both ends, those that other threads wait in too.
/// On Windows it takes an accepted end, or the second of a pair.
void hang_up(int channel);

/// The two ends of a channel.
std::pair<Fd, Fd> socket_pair();

/// Connects to a Unix socket, however long its path, or to the named pipe that stands for that
/// path. Empty unless this user listens there.
Fd connect_unix(const std::string& path);

/// Listens on an owner-only Unix socket, replacing whatever is at `path`. Not on Windows.
Fd listen_unix(const std::string& path);

/// The next connection; empty on failure, or if it comes from another user. Not on Windows.
Fd accept_unix(int listener);

}  // namespace odh
