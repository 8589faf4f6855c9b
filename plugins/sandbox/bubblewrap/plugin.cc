#include <sys/stat.h>

#include <odh/sandbox.hpp>

#include "bubblewrap/command_line.h"
#include "common/trial.h"

namespace odh::sandbox {
namespace {

constexpr const char* kMissing = "bwrap is not on the PATH";
constexpr const char* kInstall =
    "install bubblewrap 0.5 or later (Debian and Ubuntu: sudo apt install bubblewrap)";

class Bubblewrap {
 public:
  static constexpr std::string_view name = "bubblewrap", version = ODH_VERSION;
  static constexpr std::string_view description = "Linux namespaces set up by bwrap";
  static constexpr int priority = 80;

  Bubblewrap(sdk::Host host, std::string_view /*config*/) : host_(host) {}

  sdk::Probe probe() const {
    const Bwrap bwrap = find();
    if (bwrap.path.empty()) return {false, kMissing, kInstall};
    const std::string banner = host_.run({{bwrap.path, "--version"}}).out;
    sdk::Probe found =
        run_trial(host_, bwrap_plan(bwrap, trial_request()), banner.substr(0, banner.find('\n')));
    if (found.detail.find("Unknown option") != std::string::npos) found.fix = kInstall;
    return found;
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    const Bwrap bwrap = find();
    if (bwrap.path.empty()) throw std::runtime_error(std::string(kMissing) + "; " + kInstall);
    return bwrap_plan(bwrap, request);
  }

 private:
  Bwrap find() const {
    const std::string path = host_.find_program("bwrap");
    struct stat status{};
    return {path, ::stat(path.c_str(), &status) == 0 && (status.st_mode & S_ISUID) != 0};
  }

  sdk::Host host_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Bubblewrap, odh::sdk::SandboxInterface)
