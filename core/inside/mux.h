#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/poll.h"

namespace odh::inside {

/// Carries many streams over one, in both directions. A stream that is not read holds up no other,
/// and the other end may be hostile: it cannot make this one hold more than a window for each.
/// The end of one direction is passed on, and a stream is over when its socket is closed.
/// If the host's is closed before the container has ended its direction, the caller has given up,
/// and what the container is not taking is dropped.
class Mux {
 public:
  static constexpr std::size_t kMostStreams = 512, kWindow = 256 << 10, kLargestFrame = 64 << 10;

  enum class Side : std::uint8_t { host, container };
  /// Gives the socket for a stream that the other end has opened; empty refuses it.
  using Accept = std::function<Fd(std::uint32_t id)>;

  Mux(Side side, Fd in, Fd out, Accept accept);

  /// Opens a stream to the other end for this socket. Any thread may call it.
  void attach(Fd socket);

  /// Gives a stream to another socket, after what the present one has said and `last_words`. The
  /// other end must be silent until it has heard those. `peer`, the far side of the present
  /// socket, is kept open until then. Any thread may call it.
  void hand_over(std::uint32_t id, Fd peer, Fd socket, std::string last_words);

  /// Returns when stopped or when the other end has gone, with every stream closed. Throws Error if
  /// it breaks the protocol.
  void run(const std::stop_token& stop);

 private:
  enum class Type : std::uint32_t;  // NOLINT(performance-enum-size): it is a field of the header.
  struct Header;
  struct Stream {
    Fd socket;
    std::string unwritten;
    std::size_t credit = kWindow;  ///< What the other end will still take.
    std::size_t owed = 0;          ///< Credit that is not yet worth a frame.
    bool drained = false;          ///< The socket has no more to say.
    bool ended = false;            ///< Nor has the other end.
    bool shut = false;             ///< The socket has been told so.
    bool closed = false;           ///< By the other end.
  };
  struct Successor {
    std::uint32_t id;
    Fd peer, socket;
    std::string last_words;
  };

  bool turn();
  void adopt_attached();
  void send(std::uint32_t id, Type type, std::size_t size, std::string_view bytes = {});
  bool receive();
  void handle(const Header& header, std::string_view bytes);
  void deliver(std::uint32_t id, Stream& stream);
  bool may_collect(const Stream& stream) const;
  bool ends_on_hang_up(const Stream& stream) const;
  /// False if the socket is broken.
  bool collect(std::uint32_t id, Stream& stream);
  /// Takes what poll said of the socket. False once the stream is over.
  bool pump(std::uint32_t id, Stream& stream, int events);

  Side side_;
  Fd in_, out_;
  Accept accept_;
  std::uint32_t next_id_;  ///< Even on one side, and odd on the other.
  std::map<std::uint32_t, Stream> streams_;
  std::string received_, unsent_;
  Bell bell_;
  std::mutex mutex_;
  std::vector<Fd> attached_;
  std::vector<Successor> successors_;
  bool over_ = false;
};

}  // namespace odh::inside
