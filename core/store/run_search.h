#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace odh::store {

/// A run must meet all that is set.
struct RunFilter {
  std::string text;       ///< In its command, its workspace or a denial's target, in any case.
  std::string workspace;  ///< Its own, or a folder above it.
  bool denied = false;
};

struct FoundRuns {
  std::vector<std::int64_t> ids;     ///< Newest first.
  std::optional<std::int64_t> next;  ///< The `before` to go on with, unless the log has ended.
};

/// Looks for `limit` runs with an id below `before`, and stops short after about `budget_ms`. It
/// opens the database for itself, so that recording a run never waits for it.
FoundRuns search_runs(const std::string& database, const RunFilter& filter, std::int64_t limit,
                      std::int64_t before, std::int64_t budget_ms);

}  // namespace odh::store
