#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace odh::index {

struct Choice {
  bool keep = false;
  bool descend = true;
};

struct Filter {
  /// `names` is the path from the root down.
  std::function<Choice(std::span<const std::string_view> names, FileType type)> choose;
  bool follows_modes = false;  ///< The choice also depends on a file's permissions.
};

struct Found {
  std::string path;  ///< Absolute.
  FileType type;
  bool unlistable = false;  ///< A folder that could hold anything.

  bool operator==(const Found&) const = default;
};
using Snapshot = std::shared_ptr<const std::vector<Found>>;

/// The entries of a tree that a filter keeps. On Linux, file notifications keep them current, so an
/// answer costs nothing per file. Where they overflow, run out or cannot be trusted, and on other
/// systems, it scans again. Thread-safe.
class TreeIndex {
 public:
  /// `max_watches` stands in for the user's limit in tests.
  TreeIndex(std::string root, Filter filter, std::size_t max_watches = SIZE_MAX);
  ~TreeIndex();

  /// Reflects every change made before the call. Sorted, and the same pointer until one matters.
  Snapshot current();

  /// Reads the notifications so far, so that their queue does not overflow. True if there were any.
  bool drain();

 private:
  class State;  ///< Each system has its own.
  std::unique_ptr<State> state_;
};

}  // namespace odh::index
