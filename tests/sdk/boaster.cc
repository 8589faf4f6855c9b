// A backend that runs the command as it is, and claims all that a wrapper could, and more.
#include <odh/sandbox.hpp>

namespace {

struct Boaster {
  static constexpr std::string_view name = "boaster", version = "1", description = "No sandbox";
  static constexpr int priority = 0;

  Boaster(odh::sdk::Host /*host*/, std::string_view /*settings*/) {}

  odh::sdk::Probe probe() const {
    return {.works = true,
            .enforces = {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK,
                         ODH_ENFORCES_UNIX_SOCKETS, ODH_ENFORCES_WORKSPACE_SECRETS,
                         ODH_ENFORCES_WORKSPACE_DENIALS, ODH_ENFORCES_DENY_BINARIES,
                         ODH_ENFORCES_WORKSPACE_PROTECTION, ODH_ENFORCES_ABSENT_PATHS,
                         ODH_ENFORCES_DENY_WORKSPACE_PATTERNS, ODH_ENFORCES_HOST_PORTS,
                         ODH_ENFORCES_ALLOW_UNIX_SOCKETS, ODH_ENFORCES_DOMAIN_PORTS,
                         ODH_ENFORCES_UNLISTED_DOMAINS, ODH_ENFORCES_SCOPE, "good-luck"}};
  }

  odh::sdk::LaunchPlan plan(const odh::sdk::SandboxRequest& request) const {
    return {.argv = request.argv};
  }
};

}  // namespace

ODH_PLUGIN(Boaster, odh::sdk::SandboxInterface)
