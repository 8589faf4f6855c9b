#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/text.h"
#include "store/presence.h"
#include "store/run_record.h"

namespace odh::store {

class Database;
class EventBus;

struct RunStart {
  Strings command;
  std::string workspace, backend, scope;
};

struct RunEnd {
  /// "exited", "timeout", "limit", "setup_failed", "unconfined", or "lost" if the caller vanished.
  std::string outcome;
  int status = 0;
  std::int64_t duration_ms = 0;
  std::string detail;  ///< Why set-up failed, or why the command ran unconfined.
};

/// The audit log of runs. Thread-safe. Each write is visible to other processes when it returns.
/// It publishes "run" when one starts or ends, and "denial" for each denial that it keeps.
class RunLog {
 public:
  static constexpr std::int64_t kMaxRuns = 1'000'000;
  static constexpr std::int64_t kMaxDenials = 500'000;
  static constexpr std::int64_t kMaxDenialsPerRun = 100;
  static constexpr std::size_t kMaxCommandBytes = 4096;
  static constexpr std::size_t kMaxTextBytes = 1024;
  static constexpr std::int64_t kNewest = std::numeric_limits<std::int64_t>::max();

  explicit RunLog(Database& database, EventBus* events = nullptr);

  std::int64_t start(const RunStart& run);
  void deny(std::int64_t run, const LoggedDenial& denial);
  void finish(std::int64_t run, const RunEnd& end);

  /// Up to `limit` runs with an id below `before`, newest first. A run whose writer has died
  /// without finishing it is "lost".
  std::vector<RunRecord> list(std::int64_t limit, std::int64_t before = kNewest);
  std::optional<RunRecord> find(std::int64_t run);

  /// The ids above `after` of the runs that other writers started, oldest first.
  std::vector<std::int64_t> foreign_runs(std::int64_t after, bool only_running);

  Database& database() const { return database_; }

 private:
  std::vector<RunRecord> read(std::int64_t first, std::int64_t last, std::int64_t limit);
  void publish(std::int64_t run);

  Database& database_;
  EventBus* events_;
  Presence presence_;
};

}  // namespace odh::store
