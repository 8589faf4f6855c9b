#pragma once

#include <memory>

#include "protocol/messages.h"
#include "runs/choice.h"
#include "runs/terms.h"
#include "runs/wrapper.h"

namespace odh::runs {

/// One attempt to start a sandbox.
struct Launch {
  /// Throws Error if the sandbox cannot be set up. `member` is the run's scope, if it has one.
  /// Without `enters_network`, the backend makes a network.
  Launch(Facilities& facilities, const protocol::Request& request, const Terms& terms,
         Choice& choice, const Scopes::Member* member, bool enters_network);

  Backend backend;
  resolve::FilePolicy files;
  std::vector<std::uint16_t> host_ports;
  Fd lock, ledger;
  protocol::Plan plan;
  std::unique_ptr<Wrapper> wrapper;  ///< If the backend hosts no guard.

 private:
  void plan_guard(const protocol::Request& request, const Terms& terms,
                  const Scopes::Member* member, bool enters_network);
};

}  // namespace odh::runs
