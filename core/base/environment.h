#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/text.h"

namespace odh {

/// Environment variables as a value. The server answers for callers whose environment differs from
/// its own, so code takes one of these and does not call getenv.
class Environment {
 public:
  Environment() = default;
  /// From "NAME=value" entries.
  explicit Environment(const Strings& entries);
  static Environment current();

  /// The value, or "" if unset.
  std::string get(std::string_view name) const;
  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }
  Strings entries() const;

  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

/// This process's "NAME=value" entries.
Strings current_environment_entries();

}  // namespace odh
