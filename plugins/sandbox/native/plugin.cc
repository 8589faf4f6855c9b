#include <unistd.h>

#include <odh/sandbox.hpp>

#include "common/mount_plan.h"
#include "common/trial.h"
#include "native/plan_format.h"

namespace odh::sandbox {
namespace {

std::string encode(const sdk::SandboxRequest& request, unsigned flags) {
  std::string bytes;
  const auto text = [&](const std::string& field) { bytes.append(field).push_back('\0'); };
  const auto number = [&](unsigned field) { text(std::to_string(field)); };
  for (const unsigned field : {kPlanMagic, request.uid, request.gid, flags}) number(field);
  for (const MountStep& step : plan_mounts(request.paths, request.terminal)) {
    number(static_cast<unsigned>(step.op));
    number(step.value);
    text(step.path);
    text(step.source);
    text(step.store);
  }
  return bytes;
}

class Native {
 public:
  static constexpr std::string_view name = "native", version = ODH_VERSION;
  static constexpr std::string_view description = "Linux namespaces, with nothing to install";
  static constexpr int priority = 100;

  Native(sdk::Host host, std::string_view /*config*/)
      : host_(host), launcher_(host.libexec_dir() + "/odh-native") {}

  sdk::Probe probe() const {
    if (::access(launcher_.c_str(), X_OK) != 0) {
      return {false, launcher_ + " is missing or cannot be run", "build or install odh again"};
    }
    return run_trial(host_, launch(trial_request(), kLaunchWait), "user namespaces");
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    return launch(request, request.network_ready ? kLaunchKeepNetwork : 0);
  }

 private:
  sdk::LaunchPlan launch(const sdk::SandboxRequest& request, unsigned flags) const {
    sdk::LaunchPlan plan{.argv = {launcher_}, .files = {encode(request, flags)}};
    plan.argv.insert(plan.argv.end(), request.argv.begin(), request.argv.end());
    return plan;
  }

  sdk::Host host_;
  std::string launcher_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Native, odh::sdk::SandboxInterface)
