#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3_stmt;

namespace odh::store {

/// What stands for one "?" in a statement. Text may hold any bytes, and is borrowed for the call.
using Value = std::variant<std::nullptr_t, std::int64_t, std::string_view>;
using Values = std::initializer_list<Value>;

/// One row of a result, valid during the call that receives it. NULL reads as 0 or "".
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  std::string text(int column) const;

 private:
  sqlite3_stmt* statement_;
};
using RowReader = std::function<void(const Row&)>;

}  // namespace odh::store
