#include "plans/turns.h"

#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "checkouts/checkout.h"

namespace odh::plans {

LockFile take_turn(const Locations& locations, const Strings& work, const std::string& doing,
                   const runtimes::Progress& progress) {
  constexpr int kQuickTries = 200;
  make_folders(locations.state_dir);
  LockFile lock(locations.state_dir + "/turns.lock");
  const std::int64_t byte = std::stoll(checkouts::id_of(join(work, "\n")), nullptr, 16);
  for (int tries = 0; !lock.try_lock(byte); ++tries) {
    if (progress.stop.stop_requested()) throw Error("cancelled");
    if (tries == kQuickTries) progress.say("Waiting for another odh, which is " + doing + "\n");
    std::this_thread::sleep_for(std::chrono::milliseconds(tries < kQuickTries ? 2 : 50));
  }
  return lock;
}

}  // namespace odh::plans
