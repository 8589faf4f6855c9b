#pragma once

#include <mutex>
#include <thread>

#include "nodes/status.h"
#include "store/event_bus.h"

namespace odh::nodes {

/// A server's care for nodes: it keeps each one connected, whichever odh added it, and publishes
/// `node` for each change. The connections outlive it. Thread-safe.
class Keeper {
 public:
  using Count = std::function<std::int64_t(const std::string& node)>;
  Keeper(store::Database& database, Locations locations, Environment env, store::EventBus& events,
         Count environments, Clusters clusters);
  ~Keeper();

  /// Every node, as last seen. It waits for none.
  Json::Array all();
  /// Takes in a node that was just added, with its status. Returns it as `all` does.
  Json welcome(const Node& node, Status status);
  /// Runs `work` while nothing reconnects to this node.
  void leave_alone(const Node& node, const std::function<void()>& work);

 private:
  struct Kept {
    Node node;
    Status status;
    std::string published;
    int left_alone = 0;
    std::jthread thread;
  };
  void keep(const Node& node, const std::stop_token& stop);
  void follow_cluster(const Node& node, const std::stop_token& stop);
  void note(const Node& node, Status status, const std::stop_token& stop);
  Json publish(Kept& kept);

  Registry registry_;
  const Locations locations_;
  const Environment env_;
  store::EventBus& events_;
  const Count environments_;
  const Clusters clusters_;
  std::mutex mutex_;
  std::map<std::string, Kept> kept_;  ///< By id.
  std::jthread follower_;
};

}  // namespace odh::nodes
