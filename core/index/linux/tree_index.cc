#include "index/linux/watched_tree.h"

namespace odh::index {

TreeIndex::TreeIndex(std::string root, Filter filter, std::size_t max_watches)
    : state_(std::make_unique<State>(std::move(root), std::move(filter), max_watches)) {}

TreeIndex::~TreeIndex() = default;

Snapshot TreeIndex::current() {
  return state_->current();
}

bool TreeIndex::drain() {
  return state_->drain();
}

}  // namespace odh::index
