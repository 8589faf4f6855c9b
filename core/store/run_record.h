#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/json.h"
#include "base/text.h"

namespace odh::store {

struct LoggedDenial : Denial {
  std::string allow_key, allow_value;  ///< The item of a setting that would allow it, if any.
};

/// A run as the log holds it. All of its text may be hostile.
struct RunRecord {
  std::int64_t id = 0;
  std::int64_t started_at = 0;  ///< Unix time in milliseconds.
  Strings command;
  bool command_truncated = false;
  std::string workspace, backend, scope;
  std::string outcome;  ///< "running", or a RunEnd's.
  std::optional<std::int64_t> status, duration_ms;
  std::string detail;
  std::int64_t denial_count = 0;  ///< Counts those that the log did not keep as well.
  std::vector<LoggedDenial> denials;

  bool running() const { return outcome == "running"; }
};

Json to_json(const LoggedDenial& denial);
Json to_json(const RunRecord& run);
Json to_json(const std::vector<RunRecord>& runs);

}  // namespace odh::store
