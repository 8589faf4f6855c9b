#include "gateway/visits.h"

namespace odh::gateway {

void Visits::add(std::string token, Task<> visit) {
  if (visit.done()) return;
  visits_.push_back({std::move(token), std::move(visit)});
  if (!sweeping_ || sweeping_->done()) sweeping_.emplace(sweep());
}

Task<> Visits::sweep() {
  constexpr int kTickMs = 100;
  while (!visits_.empty()) {
    co_await loop_.sleep(kTickMs);
    const std::string token = current_token_();
    visits_.remove_if([&](const Visit& it) { return it.task.done() || it.token != token; });
  }
}

}  // namespace odh::gateway
