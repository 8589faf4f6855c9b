#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "index/tree_index.h"

namespace odh::index {

/// The most recently used indexes, with a thread that keeps up with their notifications.
class IndexPool {
 public:
  ~IndexPool();

  /// `key` tells different filters of one root apart. `make_filter` is called for a new index.
  std::shared_ptr<TreeIndex> get(const std::string& root, const std::string& key,
                                 const std::function<Filter()>& make_filter);

 private:
  void keep_up();

  struct Kept {
    std::string root, key;
    std::shared_ptr<TreeIndex> index;
  };
  std::mutex mutex_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  std::list<Kept> kept_;
  std::thread thread_;
};

}  // namespace odh::index
