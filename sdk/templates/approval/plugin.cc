// Denies a project that turns the sandbox off, allows one that only exposes ports, and leaves the
// rest to the other approval plugins.
#include <odh/approval.hpp>

namespace {

using namespace odh::sdk;

struct Plugin {
  static constexpr std::string_view name = "@NAME@", version = "0.1.0";
  static constexpr std::string_view description = "Approvals: ports may open, the sandbox stays on";

  // `settings` is the config's plugin.@NAME@ section, as JSON. Throw to refuse it.
  Plugin(Host /*host*/, std::string_view /*settings*/) {}

  // Calls may overlap. A sandboxed command may have chosen the values.
  Decision decide(const ApprovalRequest& request) const {
    if (request.kind != ODH_REQUEST_PROJECT) return {Verdict::abstain, ""};
    bool only_ports = true;
    for (const Change& change : request.changes) {
      if (change.key == "sandbox.enabled") return {Verdict::deny, "the sandbox stays on"};
      only_ports &= change.key == "sandbox.expose_ports";
    }
    if (only_ports) return {Verdict::allow, "it only exposes ports"};
    return {Verdict::abstain, ""};
  }
};

}  // namespace

ODH_PLUGIN(Plugin, ApprovalInterface)
