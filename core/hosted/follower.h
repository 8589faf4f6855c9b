#pragma once

#include <optional>
#include <thread>

#include "base/channel.h"
#include "environments/live.h"
#include "hosted/client.h"

namespace odh::hosted {

/// An environment's OpenCode at one moment.
struct View {
  std::string state = "off";  ///< Or "starting", "ready", "missing", "failed".
  std::string detail, source;
  std::optional<Client> client;  ///< If it is ready, as is `server`.
  Server server;
  std::size_t working = 0;
  std::vector<Permission> permissions;
};
Json to_json(const std::string& environment, const View& view);

/// Follows one environment's keeper and its OpenCode's events, on one thread. It launches OpenCode
/// again if the keeper has gone, as when the engine has restarted the container.
class Follower {
 public:
  /// `changed` is told of each new view, and of each event that may change a conversation's state.
  Follower(environments::Live live, std::function<void(const View&)> changed);

 private:
  void follow(const std::stop_token& stop);
  /// Calls `changed_`, at a pace that every dashboard can keep up with whatever the container says.
  void tell(const View& view, const std::stop_token& stop);
  /// These return, or throw, when the keeper has news or it is time to try again.
  void follow_events(const Channel& keeper, const inside::AgentStatus& status,
                     const std::stop_token& stop);
  void relaunch_if_due(const Channel& keeper, const std::stop_token& stop);

  const environments::Live live_;
  const std::function<void(const View&)> changed_;
  std::int64_t told_until_ = 0;  ///< When all that was told has had its time.
  int relaunch_pause_ms_ = 0;
  std::jthread thread_;
};

}  // namespace odh::hosted
