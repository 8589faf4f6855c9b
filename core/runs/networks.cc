#include "runs/networks.h"

namespace odh::runs {

std::shared_ptr<Network> SpareNetworks::take() {
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) return nullptr;
  std::shared_ptr<Network> network = std::move(spare_.back());
  spare_.pop_back();
  return network;
}

void SpareNetworks::keep(std::shared_ptr<Network> network) {
  constexpr std::size_t kMostKept = 4;
  const std::lock_guard lock(mutex_);
  if (network.use_count() == 1 && !network->used && spare_.size() < kMostKept) {
    spare_.push_back(std::move(network));
  }
}

}  // namespace odh::runs
