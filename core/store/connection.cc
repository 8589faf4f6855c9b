#include "store/connection.h"

#include <Poco/Data/SQLite/Connector.h>
#include <Poco/Data/SQLite/Utility.h>
#include <Poco/Data/Session.h>
#include <sqlite3.h>

#include <chrono>
#include <thread>

#include "base/clock.h"
#include "base/error.h"

namespace odh::store {
namespace {

/// SQLite's own handler soon sleeps for tens of milliseconds; writers hold the lock for far less.
int wait_for_lock(void*, int attempts) {
  using namespace std::chrono_literals;
  constexpr int kQuickAttempts = 50;
  // By the clock, since a short sleep takes 15 ms on Windows.
  thread_local std::int64_t give_up_at = 0;
  if (attempts == 0) give_up_at = steady_ms() + 10'000;
  std::this_thread::sleep_for(attempts < kQuickAttempts ? 50us : 1000us);
  return steady_ms() < give_up_at;
}

int bind_value(sqlite3_stmt* statement, int place, const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, place, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, place, text->empty() ? "" : text->data(), text->size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, place);
}

const char* remedy_for(int code) {
  if (code == SQLITE_BUSY) return "End the program that keeps it locked.";
  if (code == SQLITE_FULL) return "Make room on that disk.";
  if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT) {
    return "Move it and its -wal file away, and odh starts a new one.";
  }
  return "Check that its folder is writable and that the disk has room.";
}

}  // namespace

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes ? std::string(bytes, sqlite3_column_bytes(statement_, column)) : "";
}

Connection::Connection(std::string path) : path_(std::move(path)) {
  try {
    constexpr std::size_t kNoRetries = 0;
    session_ = std::make_unique<Poco::Data::Session>(
        Poco::Data::SQLite::Connector().createSession(path_, kNoRetries));
  } catch (const Poco::Exception& error) {
    throw Error("cannot open the database " + path_ + ": " + error.message() + ". " +
                remedy_for(SQLITE_CANTOPEN));
  }
  // Statements go to the session's handle so that they stay prepared, and text keeps its NULs.
  handle_ = Poco::Data::SQLite::Utility::dbHandle(*session_);
  sqlite3_busy_handler(handle_, wait_for_lock, nullptr);
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_wal_autocheckpoint(handle_, 0);
  run_script(
      "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 4194304");
}

Connection::~Connection() = default;

void Connection::Finalize::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

void Connection::run_script(const std::string& sql) {
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Connection::run(std::string_view sql, Values values, const RowReader& read) {
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared(sql),
                                                                        sqlite3_reset);
  if (std::ssize(values) != sqlite3_bind_parameter_count(statement.get())) {
    throw Error("the wrong number of values was given for: " + std::string(sql));
  }
  int place = 0;
  for (const Value& value : values) {
    if (bind_value(statement.get(), ++place, value) != SQLITE_OK) fail();
  }
  int result = 0;
  while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (read) read(Row(statement.get()));
  }
  if (result != SQLITE_DONE) fail();
}

sqlite3_stmt* Connection::prepared(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) {
    return known->second.get();
  }
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_, sql.data(), sql.size(), &statement, nullptr) != SQLITE_OK) fail();
  statements_[std::string(sql)].reset(statement);
  return statement;
}

void Connection::fail() const {
  throw Error("cannot use the database " + path_ + ": " + sqlite3_errmsg(handle_) + ". " +
              remedy_for(sqlite3_errcode(handle_)));
}

}  // namespace odh::store
