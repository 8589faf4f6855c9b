#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "base/fd.h"

namespace odh::runner {

/// Catches the signals that are meant for the command, from now until the runner exits.
class Signals {
 public:
  Signals();

  /// The caller's signal mask, which the command should have.
  std::uint64_t caller_mask() const { return caller_mask_; }
  int fd() const { return fd_.get(); }

  struct Caught {
    int number;
    bool from_terminal;
  };
  Caught take() const;

 private:
  std::uint64_t caller_mask_;
  Fd fd_;
};

/// Stops the runner as the command has stopped, so that the caller's shell sees it. Returns when
/// the shell continues it.
void stop_like_command(int signal);

/// The caller's terminal. A shell in the sandbox can take it over, but cannot give it back, since
/// the caller's process group has no number in there.
class Terminal {
 public:
  Terminal();
  ~Terminal();

  const std::string& device() const { return device_; }

 private:
  int fd_ = -1;
  bool in_foreground_ = false;
  std::string device_;
};

}  // namespace odh::runner
