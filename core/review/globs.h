#pragma once

#include <string>

#include "base/text.h"

namespace odh::review {

/// Throws the UsageError for a host command that takes too much work to review.
[[noreturn]] void refuse_size();

/// Expands braces and wildcards, with one limit on the work of all its calls.
class Globs {
 public:
  /// `pattern` as it is, and what it matches, if that exists. A relative one starts at `folder`.
  Strings matches_of(const std::string& pattern, const std::string& folder);

 private:
  void spend(std::size_t work);
  Strings without_braces(const std::string& pattern);
  Strings below(const Strings& folders, const std::string& name);

  std::size_t work_ = 0;
};

}  // namespace odh::review
