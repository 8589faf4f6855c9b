#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>

#include "egress/crowd.h"
#include "egress/stream.h"

namespace odh::egress {

/// The way into one sandbox; Gate::expose describes the protocol.
class Dialer {
 public:
  /// Takes over a connection from the host and the one made for it inside.
  using Adopt = std::function<void(StreamPtr outside, StreamPtr inside)>;

  Dialer(Loop& loop, Fd socket, Adopt adopt_pair);
  ~Dialer() { fail_pending(); }

  /// Gives an empty descriptor if nothing listens on `port` in there.
  Future<Fd> dial(std::uint16_t port);

  const Adopt adopt;

 private:
  Task<> receive_replies();
  void fail_pending();

  Stream socket_;
  std::deque<Future<Fd>> pending_;
  Task<> receiving_;
};

/// The listeners on the host's loopback, each shared by the gates that expose its port.
class ExposedPorts {
 public:
  explicit ExposedPorts(Loop& loop) : loop_(loop) {}

  /// Throws if the port is taken by something else.
  void add(std::uint16_t port, const std::shared_ptr<Dialer>& dialer);
  /// Closes the ports whose dialers are all gone.
  void prune();

 private:
  struct Port {
    std::list<std::weak_ptr<Dialer>> dialers;  ///< Newest first.
    Crowd dialling, accepting;
  };
  Task<> hand_over(StreamPtr outside, std::uint16_t port, std::list<std::weak_ptr<Dialer>> dialers);

  Loop& loop_;
  std::map<std::uint16_t, Port> ports_;
};

}  // namespace odh::egress
