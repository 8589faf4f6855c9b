#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/channel.h"

namespace odh::inside {

/// The container's end of TCP connections, in both directions. Thread-safe.
class Connections {
 public:
  /// Serves Dial, Listen or Answer, and reports a failure on the channel. Returns the connection
  /// that the stream is to become, if any. The Outcome for that is still to be sent.
  Fd serve(const Channel& channel, const Message& request);

 private:
  using Listeners = std::vector<Fd>;
  void listen(const Channel& channel, std::uint16_t port);
  Fd answer(const Channel& channel, std::uint16_t port);

  std::mutex mutex_;
  std::map<std::uint16_t, std::weak_ptr<Listeners>> listeners_;
};

}  // namespace odh::inside
