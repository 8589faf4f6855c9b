#pragma once

namespace odh::guard {

/// Keeps only the right to read the command's memory, and, dormant, the right to mount. Whatever
/// the guard does for the command then meets the same file permissions as the command would.
void reduce_capabilities();

void drop_all_capabilities();

/// Wakes the right to mount while it lives.
class MountRight {
 public:
  MountRight();
  MountRight(const MountRight&) = delete;
  ~MountRight();
};

}  // namespace odh::guard
