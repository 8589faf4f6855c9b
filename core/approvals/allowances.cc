#include "approvals/allowances.h"

#include <odh/approval.h>

#include "base/number.h"

namespace odh::approvals {
namespace {

/// Plugins see the settings, and also the connections that those open, so that a rule about
/// either can deny them.
Decision consult_about(Service& service, const config::Config& config, const Environment& env,
                       const std::string& project, const Changes& allowances) {
  Changes changes = allowances;
  for (const auto& [key, value] : allowances) {
    if (key == "sandbox.domains") changes.push_back({"host", value});
    if (key != "sandbox.host_ports") continue;
    for (const char* host : {"127.0.0.1:", "[::1]:", "localhost:"})
      changes.push_back({"loopback", host + value});
  }
  return service.decide(config, env, make_request(ODH_REQUEST_PROJECT, project, changes));
}

}  // namespace

void add_allowance(config::Sandbox& settings, const Change& allowance) {
  const config::Entry entry{allowance.value, "allowed for this project"};
  if (allowance.key == "sandbox.domains") {
    settings.domains.push_back(entry);
  } else if (allowance.key == "sandbox.allow_read") {
    settings.allow_read.push_back(entry);
  } else if (allowance.key == "sandbox.allow_write") {
    settings.allow_write.push_back(entry);
  } else if (allowance.key == "sandbox.host_ports") {
    settings.host_ports.push_back(parse_integer(allowance.value).value());
  } else {
    throw Error("this odh cannot apply the allowance " + summary({allowance}) +
                ". Revoke it with `odh approvals revoke`.");
  }
}

void grant_allowance(Service& service, const config::Config& config, const Environment& env,
                     const std::string& project, const Change& allowance) {
  service.accept({make_request(kAllowance, project, {allowance}),
                  consult_about(service, config, env, project, {allowance})});
}

void apply_allowances(Service& service, const config::Config& config, const Environment& env,
                      const std::string& project, ProjectSandbox& sandbox) {
  const Changes allowances = service.ledger.approved_changes(kAllowance, project);
  if (allowances.empty()) return;
  const Decision decision = consult_about(service, config, env, project, allowances);
  if (decision.verdict == Decision::Verdict::deny) {
    sandbox.notices.push_back("what was allowed for this project is left out, because " +
                              decision.reason + ": " + summary(allowances) +
                              ". `odh approvals list` shows each, to revoke.");
    return;
  }
  auto settings = std::make_shared<config::Sandbox>(*sandbox.settings);
  for (const Change& allowance : allowances) add_allowance(*settings, allowance);
  sandbox.settings = std::move(settings);
}

}  // namespace odh::approvals
