// The guard, and the network namespaces that it hands over, exist on Linux alone.

#include "runs/launch.h"

namespace odh::runs {
namespace {

[[noreturn]] void refuse() {
  throw Error("this backend claims to host odh's guard, which needs Linux. Use another backend.");
}

}  // namespace

void Launch::plan_guard(const protocol::Request&, const Terms&, const Scopes::Member*, bool) {
  refuse();
}

std::shared_ptr<Network> Network::adopt(Fd) {
  refuse();
}

void finish_listener(int, std::uint16_t) {
  refuse();
}

}  // namespace odh::runs
