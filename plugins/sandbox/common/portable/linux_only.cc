// What the backend ODH_BACKEND is on other systems than Linux, so that a listing, or a config that
// names it, gets the reason.
#include <odh/sandbox.hpp>

namespace odh::sandbox {
namespace {

constexpr const char* kReason = "it needs Linux namespaces, which this system does not have";

struct LinuxOnly {
  static constexpr std::string_view name = ODH_BACKEND, version = ODH_VERSION;
  static constexpr std::string_view description = "Linux namespaces";
  static constexpr int priority = 0;

  LinuxOnly(sdk::Host /*host*/, std::string_view /*config*/) {}

  sdk::Probe probe() const { return {false, kReason, "choose another backend"}; }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& /*request*/) const {
    throw std::runtime_error(kReason);
  }
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::LinuxOnly, odh::sdk::SandboxInterface)
