#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "base/fd.h"

namespace odh::runner {

/// Copies between the caller's standard streams and the command's, which are named pipes.
/// A console or a file cannot be handed to another user's process.
class Streams {
 public:
  Streams(Fd in, Fd out, Fd err);
  /// Waits until what the command has written is through.
  ~Streams();

 private:
  std::atomic<bool> over_ = false;
  std::vector<std::thread> outputs_;
};

}  // namespace odh::runner
