#include "runner/confined.h"

namespace odh::runner {

std::optional<std::string> run_confined(const Channel&, const protocol::Plan&, std::span<const Fd>,
                                        Launched&, const Signals&, const Terminal&, Outcome&) {
  return "odh's guard needs Linux";
}

}  // namespace odh::runner
