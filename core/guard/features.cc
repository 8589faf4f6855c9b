#include "guard/features.h"

#include <linux/landlock.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"

namespace odh::guard {
namespace {

bool may_mount() {
  // The permission check comes before the check of the flags.
  return ::syscall(SYS_fsopen, "tmpfs", ~0U) < 0 && errno == EINVAL;
}

}  // namespace

Features detect_features(const Strings& without) {
  Features features;
  features.landlock = static_cast<int>(
      check(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
            "this kernel has Landlock switched off"));
  // bubblewrap can leave the guard in a user namespace below the one that owns its mounts.
  features.mounts =
      !contains(without, "mounts") && (may_mount() || (::unshare(CLONE_NEWNS) == 0 && may_mount()));
  if (contains(without, "new-kernel")) {
    features.landlock = 1;
    features.killable = features.sync_wake = false;
  }
  return features;
}

}  // namespace odh::guard
