#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"

namespace odh::runner {

/// Catches the signals that are meant for the command, from now until the runner exits. On
/// Windows, Ctrl-C and Ctrl-Break both count as SIGINT.
class Signals {
 public:
  Signals();

  /// The caller's signal mask, which the command should have.
  std::uint64_t caller_mask() const { return caller_mask_; }
  int fd() const { return fd_.get(); }

  struct Caught {
    int number;
    bool from_terminal;
    bool asks_to_end;
  };
  Caught take() const;

 private:
  std::uint64_t caller_mask_ = 0;
  Fd fd_;
};

/// Stops the runner as the command has stopped, so that the caller's shell sees it. Returns when
/// the shell continues it, and takes that SIGCONT. Not on Windows.
void stop_like_command(int signal);

/// If Ctrl-C ended the command, ends the runner by SIGINT too. A shell takes a plain exit to mean
/// that the key was handled, and would go on with its script.
void end_if_interrupted(int status);

/// Makes the runner's group the one in the terminal's foreground. Not on Windows.
void take_terminal_back();

/// The caller's terminal. It is taken back from a shell in the sandbox that ended while holding it.
/// On Windows there is none.
class Terminal {
 public:
  Terminal();
  ~Terminal();

  /// Takes it back if its holder has gone, and says whether it did.
  bool reclaim() const;
  const std::string& device() const { return device_; }

 private:
  int fd_ = -1;
  bool in_foreground_ = false;
  std::string device_;
};

}  // namespace odh::runner
