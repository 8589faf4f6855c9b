#pragma once

#include <cstdint>
#include <vector>

#include "store/database.h"

namespace odh::store {

/// The database counts by quarter hours, since every time zone's days begin at one.
inline constexpr std::int64_t kActivitySlotMs = 900'000;

/// The runs that started from `at` on, and their denials.
struct ActivityBucket {
  std::int64_t at = 0, runs = 0, denials = 0;
};

/// `count` buckets, empty ones too. `from` and `step` are multiples of a slot. Runs that have left
/// the log still count.
std::vector<ActivityBucket> activity(Database& database, std::int64_t from, std::int64_t step,
                                     std::int64_t count);

}  // namespace odh::store
