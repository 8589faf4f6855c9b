#pragma once

#include <sys/file.h>

namespace odh::guard {

/// Holds the workspace's lock, so that another run's guard cannot move a folder between this
/// one's check of a path and its act. Only moves and links need the lock to themselves.
class Turn {
 public:
  enum Kind { shared = LOCK_SH, alone = LOCK_EX };

  Turn(int lock, Kind kind) : lock_(lock) { ::flock(lock_, kind); }
  Turn(const Turn&) = delete;
  ~Turn() { ::flock(lock_, LOCK_UN); }

 private:
  int lock_;
};

}  // namespace odh::guard
