#include "common/system.h"
#include "common/tool.h"
#include "seatbelt/profile.h"

namespace odh::sandbox {
namespace {

class Seatbelt {
 public:
  static constexpr std::string_view name = "seatbelt", version = ODH_VERSION;
  static constexpr std::string_view description = "The macOS sandbox, through sandbox-exec";
  static constexpr int priority = kOnMacOs ? 100 : 0;

  Seatbelt(sdk::Host host, std::string_view /*config*/) : host_(host) {}

  sdk::Probe probe() const {
    if (!kOnMacOs) return {false, "it needs macOS", "use another backend on this system"};
    const Tool tool(host_, "{}", {"sandbox-exec", "run odh outside any other sandbox"});
    return tool.probe(
        [] { return "sandbox-exec"; },
        [](sdk::SandboxRequest trial) {
          trial.argv = {trial.shell, "-c", trial.command};
          return seatbelt_plan(trial);
        },
        {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK, ODH_ENFORCES_UNIX_SOCKETS,
         ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS, ODH_ENFORCES_DENY_BINARIES,
         ODH_ENFORCES_DOMAIN_PORTS, ODH_ENFORCES_UNLISTED_DOMAINS});
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const { return seatbelt_plan(request); }

 private:
  sdk::Host host_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Seatbelt, odh::sdk::SandboxInterface)
