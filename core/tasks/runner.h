#pragma once

#include <list>
#include <thread>

#include "hosted/agents.h"
#include "tasks/job.h"

namespace odh::tasks {

/// A server's share of tasks. It carries out what any odh has put on the board, each variant on a
/// thread of its own, and publishes "task".
class Runner {
 public:
  struct Means {
    const Locations& locations;
    store::Database& database;
    store::EventBus& events;
    const hosted::Agents& agents;
    std::function<environments::Context()> context;  ///< It may throw Error, for a bad config.
    std::function<std::string(const std::string& environment)> origin;  ///< Of its OpenCode.
  };

  /// First fails the variants that the last server left in their start.
  explicit Runner(Means means);
  ~Runner();

 private:
  struct Worker;
  void look_around();
  void assign(const Task& task, const Variant& variant);
  void work(Job& job);
  void place(Job& job);
  void finish_stop(const Job& job) const;

  const Means means_;
  const LockFile charge_;
  std::mutex placing_;
  std::int64_t seen_ = 0;
  std::list<Worker> workers_;
  std::jthread thread_;
};

/// Fails the variants that are starting, and takes back their questions. The caller is in charge.
void fail_interrupted(const environments::Context& context);

}  // namespace odh::tasks
