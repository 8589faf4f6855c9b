#include "base/pause.h"

#include <condition_variable>
#include <mutex>

namespace odh {

bool pause_for(int ms, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(ms),
                                         [] { return false; });
  return !stop.stop_requested();
}

}  // namespace odh
