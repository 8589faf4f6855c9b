#pragma once

#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "environments/live.h"
#include "store/event_bus.h"

namespace odh::environments {

class Keeper;
class Reports;

/// A server's care for environments, whichever odh started them: it keeps a link to each that runs,
/// offers that to other processes, exchanges commits, and publishes "environment", "progress" and
/// "projects". It starts and stops none, but sets up a container that a cluster has replaced.
class Supervisor {
 public:
  /// `context` may throw Error, for a bad config.
  Supervisor(std::function<Context()> context, store::EventBus& events, Companions companions);
  ~Supervisor();

 private:
  void look_around(const Context& context);
  void watch(const Host& place, const std::stop_token& stop);

  std::function<Context()> context_;
  store::EventBus& events_;
  const Companions companions_;
  std::unique_ptr<Reports> reports_;
  std::map<std::string, std::unique_ptr<Keeper>> keepers_;  ///< By environment.
  std::map<std::string, std::string> summaries_;  ///< Of their records; under "" of the projects.
  std::map<Host, std::jthread> watchers_;
  std::jthread thread_;
};

}  // namespace odh::environments
