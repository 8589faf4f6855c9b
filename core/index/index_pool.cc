#include "index/index_pool.h"

#include <algorithm>
#include <chrono>

namespace odh::index {

IndexPool::~IndexPool() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  stopping_.notify_all();
  if (thread_.joinable()) thread_.join();
}

std::shared_ptr<TreeIndex> IndexPool::get(const std::string& root, const std::string& key,
                                          const std::function<Filter()>& make_filter) {
  constexpr std::size_t kMostKept = 32;
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      kept_, [&](const Kept& kept) { return kept.root == root && kept.key == key; });
  if (found != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, found);
  } else {
    kept_.push_front({root, key, std::make_shared<TreeIndex>(root, make_filter())});
    if (kept_.size() > kMostKept) kept_.pop_back();
    if (!thread_.joinable()) thread_ = std::thread([this] { keep_up(); });
  }
  return kept_.front().index;
}

void IndexPool::keep_up() {
  // Reading in batches costs a busy build less than waking for each of its files.
  using std::chrono::milliseconds;
  constexpr milliseconds kBusy(25), kIdle(200);
  std::unique_lock lock(mutex_);
  for (auto pause = kIdle; !stopping_.wait_for(lock, pause, [&] { return stopped_; });) {
    const std::list<Kept> kept = kept_;
    lock.unlock();
    pause = kIdle;
    for (const Kept& one : kept) {
      if (one.index->drain()) pause = kBusy;
    }
    lock.lock();
  }
}

}  // namespace odh::index
