#pragma once

#include <thread>

#include "cli/command.h"
#include "cli/services.h"
#include "environments/gate.h"

namespace odh::cli {

/// Works on environments for someone at a terminal: progress goes to stderr, and Ctrl-C cancels.
class Attendant {
 public:
  Attendant(const Invocation& call, Services& services);

  /// From now on a signal to stop cancels the work. A second one ends the process.
  void cancel_on_signals();

  /// The environment that DIR names, or the one around the current folder.
  environments::Site site() const;

  /// Prints the settings that are in the way. Returns the exit status.
  int report(const environments::Blocked& blocked, const environments::Site& site) const;
  /// Prints its state and notices.
  void report(const environments::Site& site, bool with_files = true) const;

  environments::Context context;

 private:
  const Invocation& call_;
  std::stop_source cancelled_;
};

std::string describe(const environments::Review& review);
std::string notice_lines(const Json& environment);

}  // namespace odh::cli
