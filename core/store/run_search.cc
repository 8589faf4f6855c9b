#include "store/run_search.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/spelling.h"
#include "store/connection.h"

namespace odh::store {
namespace {

constexpr std::int64_t kRowsPerStep = 500;

std::string candidates(bool only_denied) {
  return std::string("SELECT id, workspace, command, denial_count FROM runs WHERE id < ?") +
         (only_denied ? " AND denial_count > 0" : "") + " ORDER BY id DESC LIMIT ?";
}

/// Without case, and with spaces between a command's words.
std::string comparable(std::string text) {
  bool is_ascii = true;
  for (char& c : text) {
    is_ascii &= (c & 0x80) == 0;
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if (c == '\0') c = ' ';
  }
  return is_ascii ? text : folded(text, System::macos);
}

class Matcher {
 public:
  Matcher(Connection& connection, const RunFilter& filter)
      : connection_(connection), workspace_(filter.workspace), text_(comparable(filter.text)) {}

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
};

}  // namespace

FoundRuns search_runs(const std::string& database, const RunFilter& filter, std::int64_t limit,
                      std::int64_t before, std::int64_t budget_ms) {
  const std::int64_t deadline = steady_ms() + budget_ms;
  Connection connection(database);
  // Each page is read once, and a larger cache would only add to the server's size.
  connection.run_script("PRAGMA cache_size = 32");
  Matcher matcher(connection, filter);
  FoundRuns found;
  do {
    std::int64_t rows = 0;
    connection.run(candidates(filter.denied), {before, kRowsPerStep}, [&](const Row& row) {
      ++rows;
      before = row.integer(0);
      if (found.next || !matcher.accepts(row)) return;
      if (std::ssize(found.ids) < limit) {
        found.ids.push_back(before);
      } else {
        found.next = found.ids.back();
      }
    });
    if (found.next || rows < kRowsPerStep) return found;
  } while (steady_ms() < deadline);
  found.next = before;
  return found;
}

}  // namespace odh::store
