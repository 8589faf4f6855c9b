#include "index/tree_index.h"

#include <mutex>

#include "index/scan.h"

namespace odh::index {

class TreeIndex::State {
 public:
  State(std::string root, Filter filter) : root_(std::move(root)), filter_(std::move(filter)) {}

  Snapshot current() {
    std::vector<Found> found = scan_tree(root_, filter_);
    const std::lock_guard lock(mutex_);
    if (!last_ || *last_ != found)
      last_ = std::make_shared<const std::vector<Found>>(std::move(found));
    return last_;
  }

 private:
  const std::string root_;
  const Filter filter_;
  std::mutex mutex_;
  Snapshot last_;
};

TreeIndex::TreeIndex(std::string root, Filter filter, std::size_t)
    : state_(std::make_unique<State>(std::move(root), std::move(filter))) {}

TreeIndex::~TreeIndex() = default;

Snapshot TreeIndex::current() {
  return state_->current();
}

bool TreeIndex::drain() {
  return false;
}

}  // namespace odh::index
