#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "approvals/host_askers.h"
#include "base/denial.h"
#include "config/config.h"
#include "egress/target.h"

namespace odh::agents {

/// What the proxy would make of a connection that the agent's own process is about to open. It
/// blocks while the name is looked up, and while `ask` waits for an answer.
std::optional<Denial> denial_of_fetch(const config::Sandbox& settings, const egress::Target& target,
                                      std::vector<std::uint16_t> forbidden_ports,
                                      const approvals::AskHost& ask);

}  // namespace odh::agents
