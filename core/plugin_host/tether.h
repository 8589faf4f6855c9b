#pragma once

#include "base/fd.h"
#include "base/spawn.h"

namespace odh::plugin_host {

/// A program in a session of its own, which no signal to odh reaches. If odh dies while this
/// exists, the program's group is interrupted, and killed five seconds later. Linux only.
class Tether {
 public:
  /// Starts it. The caller waits for it.
  explicit Tether(SpawnOptions options);

  Process child() const { return child_; }

 private:
  /// A shell that waits for the end of a pipe, which only this process can write to.
  struct Watcher {
    Watcher();
    Watcher(const Watcher&) = delete;
    ~Watcher();

    Pipe lifeline = make_pipe();
    Process process;
  };

  Watcher watcher_;
  Process child_ = 0;
};

}  // namespace odh::plugin_host
