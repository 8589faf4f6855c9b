#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "egress/stream.h"
#include "http/workers.h"

namespace odh::gateway {

struct Dialled {
  Fd socket;
  std::string authorization;  ///< The header's value, for every request on it.
  std::string workspace;      ///< The path of its page for the workspace.
};
/// Connects to an environment's OpenCode. It may block, and throws Error that says why not.
using Dial = std::function<Dialled(const std::string& environment)>;

struct Upstream {
  egress::StreamPtr stream;
  std::string authorization, workspace;
  std::shared_ptr<void> seat;  ///< Counts it against its environment's limit.
};

/// Makes connections to containers, without holding up the loop. Only for the loop.
class Upstreams {
 public:
  /// For one environment, so that a container that stalls uses up nothing of the others'.
  static constexpr long kMostConnections = 40;

  Upstreams(egress::Loop& loop, Dial dial) : loop_(loop), dial_(std::move(dial)) {}

  /// Throws http::Refusal.
  egress::Task<Upstream> connect(std::string environment);

 private:
  static constexpr std::size_t kMostThreads = 256;

  egress::Loop& loop_;
  const Dial dial_;
  std::map<std::string, std::shared_ptr<void>> seats_;
  http::Workers dialling_{kMostThreads};
};

}  // namespace odh::gateway
