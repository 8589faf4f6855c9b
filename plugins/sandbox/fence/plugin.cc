#include <sstream>

#include "common/settings_text.h"
#include "common/system.h"
#include "common/tool.h"

namespace odh::sandbox {
namespace {

using sdk::Access;

std::string settings_for(const sdk::SandboxRequest& request) {
  const std::vector<sdk::PathRule> rules = without_temp(request.paths);
  sdk::Strings allow_read, allow_write, deny_read, deny_write;
  for (const sdk::PathRule& rule : rules) {
    const Access around = access_around(rules, rule.path);
    // A denial beats any grant below it, so one that the allowlist implies is left out.
    if (rule.access == Access::hidden && around == Access::hidden) continue;
    const std::string path = literal(rule.path, "*?[{", "fence");
    if (rule.access == Access::write) allow_write.push_back(path);
    if (rule.access == Access::read) allow_read.push_back(path);
    if (rule.access == Access::hidden) deny_read.push_back(path);
    if (rule.access != Access::write && around == Access::write) deny_write.push_back(path);
  }
  // A host in allowedDomains would skip the proxy.
  return R"({"network":{"allowedDomains":[],"deniedDomains":[],"allowLocalOutbound":false,)"
         R"("defaultAction":"proxy","upstreamProxy":"http://127.0.0.1:)" +
         std::to_string(request.proxy_port) +
         R"("},"filesystem":{"defaultDenyRead":true,"allowRead":)" + json_strings(allow_read) +
         R"(,"allowWrite":)" + json_strings(allow_write) + R"(,"denyRead":)" +
         json_strings(deny_read) + R"(,"denyWrite":)" + json_strings(deny_write) +
         R"(},"command":{"deny":[],"useDefaults":false}})";
}

/// The rest of the line after `label`; empty if there is none.
std::string after(const std::string& text, std::string_view label) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) return {};
  return text.substr(at + label.size(), text.find('\n', at) - at - label.size());
}

bool reads_as_available(const std::string& row) {
  std::istringstream words(row);
  bool available = false;
  for (std::string word; words >> word;) {
    if (word == "unavailable" || word == "not" || word == "no" || word == "false") return false;
    available = available || word == "ok" || word == "available" || word == "yes" ||
                word == "true" || word == "\u2713";
  }
  return available;
}

class Fence {
 public:
  static constexpr std::string_view name = "fence", version = ODH_VERSION;
  static constexpr std::string_view description = "The fence sandbox";
  static constexpr int priority = 30;

  Fence(sdk::Host host, std::string_view config)
      : tool_(host, config,
              {"fence",
               "install it from github.com/fencesandbox/fence (it needs bubblewrap, socat and "
               "network namespaces)",
               {"bwrap", "socat", "bash"}}) {}

  sdk::Probe probe() const {
    return tool_.probe(
        [&] { return vet(); }, [&](auto& request) { return plan(request); },
        {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK, ODH_ENFORCES_UNIX_SOCKETS,
         ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS, ODH_ENFORCES_DENY_BINARIES,
         ODH_ENFORCES_DOMAIN_PORTS, ODH_ENFORCES_UNLISTED_DOMAINS});
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    sdk::LaunchPlan plan{{tool_.path(), "-s", tool_.settings_file(request), "-c", request.command}};
    if (kOnMacOs) {
      plan.kept_variables =
          proxy_variables();  // Its own proxy comes first, on a port of its choice.
    } else {
      plan.inner_proxy_port = 3128;
    }
    return tool_.finish(std::move(plan), request, settings_for);
  }

 private:
  std::string vet() const {
    const std::string banner = tool_.ask("--version");
    if (!banner.starts_with("fence - "))
      throw std::runtime_error(tool_.path() + " is another program of that name");
    if (!kOnMacOs &&
        !reads_as_available(after(tool_.ask("--linux-features"), "Network namespace"))) {
      throw std::runtime_error(
          "fence has no network namespace here, and would leave the network open");
    }
    std::string number;
    std::istringstream(after(banner, "Version:")) >> number;
    return "fence " + number;
  }

  Tool tool_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Fence, odh::sdk::SandboxInterface)
