#pragma once

#include <map>
#include <mutex>
#include <string>

#include "environments/live.h"
#include "hosted/follower.h"
#include "store/event_bus.h"

namespace odh::hosted {

/// The OpenCode of every environment that a server has a link to. It publishes "agent" for each
/// change. Thread-safe, and it must outlive the Supervisor that has its companion.
class Agents {
 public:
  explicit Agents(store::EventBus& events) : events_(events) {}

  environments::Companion companion();

  struct Connection {
    Fd socket;
    std::string authorization;  ///< For that header. It changes when OpenCode is started again.
  };
  /// Both throw Error, saying why, unless OpenCode is ready.
  Connection connect(const std::string& environment) const;
  Client client(const std::string& environment) const;

  /// The page of its web UI for the workspace; "/" unless it is ready.
  std::string path(const std::string& environment) const;

  /// As a Connection's; "" unless it is ready.
  std::string authorization(const std::string& environment) const;
  /// Changes whenever one of its conversations, or its state, may have.
  std::int64_t news(const std::string& environment) const;

  Json describe(const std::string& environment) const;
  Json::Array describe_all() const;

 private:
  using ViewPtr = std::shared_ptr<const View>;
  ViewPtr view(const std::string& environment) const;
  ViewPtr ready_view(const std::string& environment) const;
  void update(const std::string& environment, const View& now);

  store::EventBus& events_;
  mutable std::mutex mutex_;
  std::map<std::string, ViewPtr> views_;
  std::map<std::string, std::int64_t> news_;
};

}  // namespace odh::hosted
