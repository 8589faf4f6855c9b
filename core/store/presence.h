#pragma once

#include <cstdint>
#include <string>

#include "base/file_lock.h"

namespace odh::store {

/// Lets the processes that share a file tell which of them still exist. Unlike a process id, an id
/// here is not reused, and means the same in every PID namespace and after a reboot.
class Presence {
 public:
  explicit Presence(const std::string& path);

  std::int64_t id() const { return id_; }
  bool is_present(std::int64_t id) const;

 private:
  LockFile file_;
  std::int64_t id_ = 0;
};

}  // namespace odh::store
