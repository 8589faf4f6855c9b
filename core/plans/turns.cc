#include "plans/turns.h"

#include "base/files.h"
#include "checkouts/checkout.h"

namespace odh::plans {

LockFile take_turn(const Locations& locations, const Strings& work, const std::string& doing,
                   const runtimes::Progress& progress) {
  make_folders(locations.state_dir);
  LockFile lock(locations.state_dir + "/turns.lock");
  const std::int64_t byte = std::stoll(checkouts::id_of(join(work, "\n")), nullptr, 16);
  lock.lock(byte, progress.stop,
            [&] { progress.say("Waiting for another odh, which is " + doing + "\n"); });
  return lock;
}

}  // namespace odh::plans
