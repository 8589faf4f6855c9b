#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"

namespace odh::cli {

struct Finding {
  /// Only a failure changes the exit status.
  enum class Status : std::uint8_t { ok, warning, failed };

  std::string name;
  Status status = Status::ok;
  std::string detail, fix;
};
using Findings = std::vector<Finding>;

bool none_failed(const Findings& findings);
Json to_json(const Findings& findings);

/// Returns whether nothing failed.
bool print_findings(const Findings& findings, bool json);

}  // namespace odh::cli
