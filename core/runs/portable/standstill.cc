#include "runs/standstill.h"

namespace odh::runs {

// No backend hosts a guard on these systems.
Fd hold_names_still(const Locations& /*locations*/, const std::string& /*workspace*/) {
  return {};
}

}  // namespace odh::runs
