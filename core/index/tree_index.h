#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/fd.h"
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
};
using Snapshot = std::shared_ptr<const std::vector<Found>>;

/// The entries of a tree that a filter keeps. File notifications keep them current, so an answer
/// costs nothing per file. Where notifications overflow, run out or cannot be trusted, it scans
/// again. Thread-safe.
class TreeIndex {
 public:
  /// `max_watches` stands in for the user's limit in tests.
  TreeIndex(std::string root, Filter filter, std::size_t max_watches = SIZE_MAX);

  /// Reflects every change made before the call. Sorted, and the same pointer until one matters.
  Snapshot current();

  /// Reads the notifications so far, so that their queue does not overflow. True if there were any.
  bool drain();

 private:
  using Names = std::vector<std::string_view>;

  bool read_events();
  void scan_all();
  void scan(int parent, const std::string& path, Names& names);
  void consider(int parent, const std::string& folder, FileType type, Names& names);
  void refresh(const std::string& path, bool is_folder);
  void forget(const std::string& path);
  void watch(int folder, const std::string& path);

  const std::string root_;
  const Filter filter_;
  const std::size_t max_watches_;
  std::mutex mutex_;
  Fd events_;
  bool current_ = false;   ///< Every change since the last scan is in the queue.
  bool watchable_ = true;  ///< False once watching has failed: every answer is then a scan.
  FileStamp root_identity_;
  std::map<std::string, int> watches_;
  std::unordered_map<int, std::string> folders_;
  std::map<std::string, Found> found_;
  Snapshot snapshot_;
};

}  // namespace odh::index
