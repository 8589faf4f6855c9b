#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/system.h"

namespace odh::config {

/// The file that is being read, and what its entries are relative to.
struct Source {
  std::string file;
  std::string home;
  System system = kSystem;  ///< Whose way of writing paths applies.

  /// For settings that are the value of an environment variable.
  static Source variable(const std::string& name, const std::string& home = "");

  /// "FILE:LINE", or "FILE" for line 0 and for a variable.
  std::string origin(int line) const;
  /// Throws UsageError "FILE:LINE: problem".
  [[noreturn]] void fail(int line, const std::string& problem) const;
};

/// Someone's text for a message: in quotes, safe for a terminal, and cut short if it is long.
std::string quote(std::string_view text);

}  // namespace odh::config
