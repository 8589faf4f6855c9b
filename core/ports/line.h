#pragma once

#include <functional>
#include <list>
#include <memory>

#include "egress/relay.h"
#include "inside/messages.h"

namespace odh::ports {

/// The way to one container's helper, for coroutines on the loop.
class Line {
 public:
  /// A share of the link's streams. Two lines leave some for commands, terminals and the agent.
  using Share = std::shared_ptr<void>;
  struct Reply {
    egress::StreamPtr stream;
    std::string body;
  };

  Line(egress::Loop& loop, egress::Relay& relay, std::function<Fd()> open)
      : loop(loop), relay(relay), open_(std::move(open)) {}

  /// Waits until there is one.
  egress::Task<Share> share();

  /// Sends a framed message on a new stream, and reads the answer. Throws Error.
  egress::Task<Reply> ask(std::string request);
  /// The same for an answer that is an Outcome. Throws Error with its problem.
  egress::Task<egress::StreamPtr> open(std::string request);

  egress::Loop& loop;
  egress::Relay& relay;

 private:
  std::function<Fd()> open_;
  std::size_t shares_ = 0;
  egress::WaitQueue waiting_;
};

/// Tasks that nobody waits for. They are cancelled with this.
class Crowd {
 public:
  /// Of those that are not done.
  std::size_t size();
  void add(egress::Task<> task);

 private:
  std::list<egress::Task<>> tasks_;
};

}  // namespace odh::ports
