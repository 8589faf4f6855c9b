#pragma once

#include "base/spawn.h"
#include "base/text.h"

namespace odh::setup {

/// A program in a session of its own, which is ended with all that it started. One at a time.
class Background {
 public:
  explicit Background(SpawnOptions options);
  Background(const Background&) = delete;
  ~Background();

 private:
  Process process_;
  [[maybe_unused]] std::intptr_t job_ = 0;  ///< On Windows.
};

}  // namespace odh::setup
