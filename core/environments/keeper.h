#pragma once

#include <atomic>
#include <thread>

#include "environments/link.h"
#include "environments/live.h"
#include "environments/reports.h"
#include "environments/start_log.h"
#include "store/event_bus.h"

namespace odh::environments {

/// The Supervisor's care for one environment, on a thread of its own.
class Keeper {
 public:
  struct Means {
    const std::function<Context()>& context;
    store::EventBus& events;
    const Companions& companions;
    Reports& reports;
  };

  /// `folder` holds the stores of all environments.
  Keeper(Means means, Record record, const std::string& folder);

 private:
  void tend(const std::stop_token& stop);
  void follow_work();
  void keep_link();
  void make_link();
  void drop_link();
  void follow_commits(const Live& live, const std::stop_token& stop);
  void publish();

  const Means means_;
  const Record record_;
  const std::string store_;
  StartLogTail log_{store_};
  std::pair<FileStamp, std::string> work_;
  std::optional<Site> site_;
  std::int64_t seen_ = -1, linked_at_ = 0, published_at_ = 0;
  std::string published_, started_;
  std::atomic<bool> exchanged_ = false;
  std::shared_ptr<Link> link_;
  std::shared_ptr<void> offer_;
  std::vector<std::shared_ptr<void>> company_;
  std::jthread revival_, thread_;
};

}  // namespace odh::environments
