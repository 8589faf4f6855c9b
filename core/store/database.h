#pragma once

#include <functional>
#include <memory>
#include <string>

#include "store/value.h"

namespace odh::store {

enum class Durability : std::uint8_t {
  quick,   ///< Survives a crash of odh; a power cut may lose the last few.
  synced,  ///< On the disk when the call returns.
};

/// odh's SQLite database. Thread-safe, and any number of processes may have it open. A layer adds
/// its tables in migrations.cc. Statements stay prepared, so `sql` must be fixed text. Throws
/// Error.
class Database {
 public:
  /// Creates the file and its folder, owner-only, and migrates the schema.
  explicit Database(const std::string& path);
  ~Database();

  /// Returns how many rows changed.
  std::int64_t execute(std::string_view sql, Values values = {});
  /// Returns the new row's id.
  std::int64_t insert(std::string_view sql, Values values);
  /// `read` may run other statements, but not this one.
  void query(std::string_view sql, Values values, const RowReader& read);

  /// Runs `body` as one write transaction, undone if it throws. Transactions do not nest.
  void transaction(const std::function<void()>& body, Durability durability = Durability::quick);

  const std::string& path() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::store
