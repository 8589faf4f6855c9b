#include "agents/own_ports.h"

namespace odh::agents {

// Here the port is known only if the agent names it to the plugin.
std::vector<std::uint16_t> ports_of_parent() {
  return {};
}

}  // namespace odh::agents
