#pragma once

#include <string>

#include "base/text.h"
#include "devcontainer/budget.h"

namespace odh::review {

/// Its refusal says that host commands use more than `limit`.
devcontainer::Budget host_command_budget(std::size_t most, const std::string& limit);

/// Expands braces and wildcards, with one limit on the work of all its calls.
class Globs {
 public:
  /// `pattern` as it is, and what it matches, if that exists. A relative one starts at `folder`.
  Strings matches_of(const std::string& pattern, const std::string& folder);

 private:
  Strings without_braces(const std::string& pattern);
  Strings below(const Strings& folders, const std::string& name);

  /// Comparing one name is the unit. A path costs more, and so does its length.
  devcontainer::Budget work_ = host_command_budget(5'000'000, "about 100,000 paths from wildcards");
};

}  // namespace odh::review
