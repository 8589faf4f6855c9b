#include "store/database.h"

#include <sqlite3.h>

#include <cerrno>
#include <filesystem>
#include <mutex>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/private_file.h"
#include "base/system.h"
#include "base/write_error.h"
#include "store/checkpointer.h"
#include "store/migrations.h"

namespace odh::store {
namespace {

/// SQLite gives its side files the mode of the main one, or on Windows the access list of their
/// folder. An existing file is not opened here, because closing it would drop the locks that this
/// process holds on it.
std::string owner_only_file(const std::string& path) {
  const std::string folder(parent_of(path));
  std::error_code ignored;
  // Looked at first, since a process that creates the database writes the log last.
  const bool has_log = stamp_of(path + "-wal").size > 0;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (!exists(status)) {
    make_folders(folder);
    if (!create_private_file(path, IfExists::fail) && errno != EEXIST) {
      throw_write_error("cannot create the database", path, errno);
    }
  } else if (!is_regular_file(status)) {
    throw Error("cannot open the database " + path + ": it is not a regular file. Move it away.");
  } else if (has_log && stamp_of(path).size == 0) {
    // SQLite would take it for a new one, and delete the log.
    throw Error("cannot use the database " + path + ": it has been emptied. " +
                "Move it and its -wal file away, and odh starts a new one.");
  } else if (!is_private(path)) {
    make_private(path);
  }
  if (kSystem == System::windows && !is_private(folder)) make_private(folder);
  return path;
}

}  // namespace

struct Database::State {
  explicit State(const std::string& path) : connection(owner_only_file(path)) {}

  std::recursive_mutex mutex;
  Connection connection;
  Checkpointer checkpointer{connection};
};

Database::Database(const std::string& path) : state_(std::make_unique<State>(path)) {
  migrate(state_->connection);
}

Database::~Database() = default;

std::int64_t Database::execute(std::string_view sql, Values values) {
  const std::lock_guard lock(state_->mutex);
  state_->connection.run(sql, values);
  return sqlite3_changes(state_->connection.handle());
}

std::int64_t Database::insert(std::string_view sql, Values values) {
  const std::lock_guard lock(state_->mutex);
  state_->connection.run(sql, values);
  return sqlite3_last_insert_rowid(state_->connection.handle());
}

void Database::query(std::string_view sql, Values values, const RowReader& read) {
  const std::lock_guard lock(state_->mutex);
  state_->connection.run(sql, values, read);
}

void Database::transaction(const std::function<void()>& body, Durability durability) {
  const std::lock_guard lock(state_->mutex);
  Connection& connection = state_->connection;
  const auto sync_commits = [&](const std::string& level) {
    if (durability == Durability::synced) connection.run_script("PRAGMA synchronous = " + level);
  };
  sync_commits("FULL");
  try {
    // A deferred transaction that reads and then writes fails at once instead of waiting its turn.
    connection.run("BEGIN IMMEDIATE");
    body();
    connection.run("COMMIT");
  } catch (...) {
    if (!sqlite3_get_autocommit(connection.handle())) connection.run("ROLLBACK");
    sync_commits("NORMAL");
    throw;
  }
  sync_commits("NORMAL");
}

const std::string& Database::path() const {
  return state_->connection.path();
}

}  // namespace odh::store
