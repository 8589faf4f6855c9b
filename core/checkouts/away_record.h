#pragma once

#include <string>

#include "base/wire.h"
#include "checkouts/survey.h"

namespace odh::checkouts {

inline constexpr std::string_view
    kNothingSent = "the environment has no workspace yet. Start it with odh up.",
    kNotLookedAt =
        "odh cannot tell whether the environment has uncommitted work, since it did not see it "
        "stop. Start it with odh up.";

/// What odh remembers of an environment that is away, besides its loans.
struct AwayRecord {
  std::string helper;
  std::string seen;            ///< The helper's digest of its refs before the last exchange.
  std::string snapshot, head;  ///< The last snapshot, and the commit that was HEAD then.
  std::string verdict;         ///< What is unsaved while it is stopped.

  void fields(auto& visit) { visit(helper, seen, snapshot, head, verdict); }

  static AwayRecord read(const std::string& folder) {
    const std::string bytes = read_record(folder + "/away");
    return bytes.empty() ? AwayRecord{} : wire::decode<AwayRecord>(bytes);
  }
  void write(const std::string& folder) const {
    write_record(folder + "/away", wire::encode(*this));
  }
};

}  // namespace odh::checkouts
