#pragma once

#include <future>

#include "base/detached.h"

namespace odh::nodes {

/// As std::async, but the future can be dropped without waiting. So `work` must own all it uses.
template <class Work>
std::future<std::invoke_result_t<Work>> unawaited(Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
  auto result = task.get_future();
  run_detached(std::move(task));
  return result;
}

}  // namespace odh::nodes
