#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "base/fd.h"
#include "index/tree_index.h"

namespace odh::index {

/// A tree that inotify watches.
class TreeIndex::State {
 public:
  State(std::string root, Filter filter, std::size_t max_watches);

  Snapshot current();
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
