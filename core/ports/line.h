#pragma once

#include <functional>
#include <memory>

#include "egress/crowd.h"
#include "egress/relay.h"
#include "inside/messages.h"

namespace odh::ports {

/// The way to one container's helper, for coroutines on the loop.
class Line {
 public:
  /// A share of the link's streams. Two lines leave some for commands, terminals and the agent.
  using Share = std::shared_ptr<void>;
  enum class Patience : std::uint8_t { limited, endless };
  struct Reply {
    egress::StreamPtr stream;
    std::string body;
  };

  Line(egress::Loop& loop, egress::Relay& relay, std::function<Fd()> open, int patience_ms = 30'000)
      : loop(loop), relay(relay), open_(std::move(open)), patience_ms_(patience_ms) {}

  /// Waits until there is one.
  egress::Task<Share> share();
  /// Whether so many wait that no more should.
  bool is_crowded() const;

  /// Sends a framed message on a new stream, and reads the answer. Throws Error.
  egress::Task<Reply> ask(std::string request, Patience patience = Patience::limited);
  /// The same for an answer that is an Outcome. Throws Error with its problem.
  egress::Task<egress::StreamPtr> open(std::string request, Patience patience = Patience::limited);

  egress::Loop& loop;
  egress::Relay& relay;

 private:
  egress::Task<Reply> exchange(std::string request);

  std::function<Fd()> open_;
  int patience_ms_;
  std::size_t shares_ = 0;
  egress::WaitQueue waiting_;
};

}  // namespace odh::ports
