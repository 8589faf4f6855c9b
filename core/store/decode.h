#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace odh::store {

/// Converts a column of JSON. SQLite does not notice damage within a value.
template <class Convert>
auto decode(const std::string& column, Convert convert) try {
  return convert(parse_json(column));
} catch (const Error& error) {
  throw Error("a record in odh's database is damaged: " + printable(error.what()) +
              ". Move odh.db and its -wal file out of odh's state folder, and odh starts anew.");
}

}  // namespace odh::store
