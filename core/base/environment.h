#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/system.h"
#include "base/text.h"

namespace odh {

/// Environment variables as a value. The server answers for callers whose environment differs from
/// its own, so code takes one of these and does not call getenv. On Windows, names ignore case.
class Environment {
 public:
  Environment() = default;
  /// From "NAME=value" entries.
  explicit Environment(const Strings& entries, System system = kSystem);
  static Environment current();

  /// The value, or "" if unset.
  std::string get(std::string_view name) const;
  /// The value, with forward slashes, if it is an absolute path; else "".
  std::string path(std::string_view name) const;
  /// HOME, or on Windows USERPROFILE in its absence, as `path` gives it.
  std::string home() const;
  System system() const { return values_.key_comp().system; }
  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }
  Strings entries() const;

  /// Folders from which no variable may supply a program that runs unconfined.
  const Strings& distrusted() const { return distrusted_; }
  void distrust(const std::string& folder) { distrusted_.push_back(folder); }

  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  struct ByName {
    using is_transparent = void;
    System system;
    bool operator()(std::string_view a, std::string_view b) const;
  };
  std::map<std::string, std::string, ByName> values_{ByName{kSystem}};
  Strings distrusted_;
};

/// This process's "NAME=value" entries.
Strings current_environment_entries();

}  // namespace odh
