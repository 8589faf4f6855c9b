#pragma once

#include <map>
#include <memory>
#include <string>

#include "store/value.h"

struct sqlite3;
namespace Poco::Data {
class Session;
}

namespace odh::store {

/// One SQLite connection, for one thread at a time. It never checkpoints unless told to, not even
/// on closing. Other layers use Database.
class Connection {
 public:
  explicit Connection(std::string path);
  ~Connection();

  /// Runs statements that take no values and return no rows.
  void run_script(const std::string& sql);
  /// Runs one statement, which stays prepared for the next call.
  void run(std::string_view sql, Values values = {}, const RowReader& read = {});

  sqlite3* handle() const { return handle_; }
  const std::string& path() const { return path_; }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(std::string_view sql);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<Poco::Data::Session> session_;
  sqlite3* handle_ = nullptr;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Finalize>, std::less<>> statements_;
};

}  // namespace odh::store
