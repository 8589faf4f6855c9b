#include "store/run_search.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "base/clock.h"
#include "base/path.h"
#include "store/connection.h"
#include "store/run_sieve.h"

namespace odh::store {
namespace {

/// Between looks at the clock. One block of long commands and many denials can outlast the budget.
constexpr std::int64_t kRunsPerLook = 16;

std::string candidates(bool only_denied) {
  return std::string(
             "SELECT id, workspace, command, denial_count FROM runs WHERE id >= ? AND id < ?") +
         (only_denied ? " AND denial_count > 0" : "") + " ORDER BY id DESC";
}

class Matcher {
 public:
  Matcher(Connection& connection, const RunFilter& filter)
      : connection_(connection),
        workspace_(filter.workspace),
        text_(comparable(filter.text)),
        sifter_(text_, workspace_, filter.denied) {}

  bool may_accept_some_of(std::int64_t block) { return sifter_.lets_through(connection_, block); }

  bool accepts(const Row& run) {
    if (!workspace_.empty() && !is_within(run.text(1), workspace_)) return false;
    if (text_.empty() || has_text(run, 2) || has_text(run, 1)) return true;
    if (run.integer(3) == 0) return false;
    bool found = false;
    connection_.run("SELECT target FROM denials WHERE run = ?", {run.integer(0)},
                    [&](const Row& denial) { found = found || has_text(denial, 0); });
    return found;
  }

 private:
  bool has_text(const Row& row, int column) const {
    return comparable(row.text(column)).find(text_) != std::string::npos;
  }

  Connection& connection_;
  std::string workspace_, text_;
  Sifter sifter_;
};

/// SQLite keeps a descriptor for each connection that was open at once, so a few take turns.
class Turn {
 public:
  Turn() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [] { return free_ > 0; });
    --free_;
  }
  ~Turn() {
    const std::lock_guard lock(mutex_);
    ++free_;
    freed_.notify_one();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  static inline std::mutex mutex_;
  static inline std::condition_variable freed_;
  static inline int free_ = 4;
};

}  // namespace

FoundRuns search_runs(const std::string& database, const RunFilter& filter, std::int64_t limit,
                      std::int64_t before, std::int64_t budget_ms) {
  const Turn turn;
  const std::int64_t deadline = steady_ms() + budget_ms;
  Connection connection(database);
  // Each page is read once, and a larger cache would only add to the server's size.
  connection.run_script("PRAGMA cache_size = 32");
  Matcher matcher(connection, filter);
  std::int64_t oldest = 0;
  connection.run("SELECT (SELECT min(id) FROM runs), (SELECT max(id) FROM runs)", {},
                 [&](const Row& row) {
                   oldest = row.integer(0);
                   before = std::min(before, row.integer(1) + 1);
                 });

  FoundRuns found;
  const auto take = [&](const Row& run) {
    if (found.next) return;
    const std::int64_t id = run.integer(0);
    if (matcher.accepts(run)) {
      if (std::ssize(found.ids) < limit) {
        found.ids.push_back(id);
      } else {
        found.next = found.ids.back();
      }
    } else if (id % kRunsPerLook == 0 && id > oldest && steady_ms() >= deadline) {
      found.next = id;
    }
  };
  while (!found.next && before > oldest) {
    const std::int64_t block = (before - 1) / kRunsPerBlock, first = block * kRunsPerBlock;
    if (matcher.may_accept_some_of(block))
      connection.run(candidates(filter.denied), {first, before}, take);
    before = first;
    if (!found.next && before > oldest && steady_ms() >= deadline) found.next = before;
  }
  return found;
}

}  // namespace odh::store
