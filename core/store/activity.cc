#include "store/activity.h"

namespace odh::store {

std::vector<ActivityBucket> activity(Database& database, std::int64_t from, std::int64_t step,
                                     std::int64_t count) {
  std::vector<ActivityBucket> buckets(count);
  for (std::int64_t n = 0; n < count; ++n) buckets[n].at = from + n * step;
  database.query("SELECT at, runs, denials FROM activity WHERE at >= ? AND at < ?",
                 {from, from + count * step}, [&](const Row& row) {
                   ActivityBucket& bucket = buckets.at((row.integer(0) - from) / step);
                   bucket.runs += row.integer(1);
                   bucket.denials += row.integer(2);
                 });
  return buckets;
}

}  // namespace odh::store
