#include "store/checkpointer.h"

#include <sqlite3.h>

#include <exception>

namespace odh::store {
namespace {

constexpr int kLongLogPages = 256;
/// Reached only if writers outrun the checkpoints, or processes keep dying before theirs ends.
constexpr int kOverdueLogPages = 4096;

void checkpoint(const std::string& path) {
  Connection connection(path);
  // The first pass does the slow part without blocking writers. The second does block them, so it
  // must not wait long for a reader.
  connection.run("PRAGMA wal_checkpoint(PASSIVE)");
  sqlite3_busy_timeout(connection.handle(), 5);
  connection.run("PRAGMA wal_checkpoint(RESTART)");
  // The next write rewinds the log, which takes one more sync: let that write be this one.
  connection.run_script("PRAGMA application_id = 0x6f6468");
}

}  // namespace

Checkpointer::Checkpointer(Connection& watched) : watched_(watched) {
  const auto hook = [](void* self, sqlite3*, const char*, int pages) noexcept {
    try {
      static_cast<Checkpointer*>(self)->committed(pages);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next commit retries.
    }
    return SQLITE_OK;
  };
  sqlite3_wal_hook(watched_.handle(), hook, this);
}

Checkpointer::~Checkpointer() {
  sqlite3_wal_hook(watched_.handle(), nullptr, nullptr);
}

void Checkpointer::committed(int pages) {
  if (pages < kLongLogPages) return;
  if (!work_.valid() || work_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    // A failure is left in the future: the log is then still long, and the next commit retries.
    work_ = std::async(std::launch::async, checkpoint, watched_.path());
  }
  if (pages >= kOverdueLogPages) work_.wait();
}

}  // namespace odh::store
