#pragma once

#include <cstdint>
#include <string>

#include "base/denial.h"
#include "base/text.h"

namespace odh::store {

class Database;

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
class RunLog {
 public:
  explicit RunLog(Database& database);

  std::int64_t start(const RunStart& run);
  void deny(std::int64_t run, const Denial& denial);
  void finish(std::int64_t run, const RunEnd& end);
};

}  // namespace odh::store
