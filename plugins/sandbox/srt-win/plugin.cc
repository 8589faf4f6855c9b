#include <cstdlib>

#include "common/system.h"
#include "srt-win/decoy.h"
#include "srt-win/plan.h"

namespace odh::sandbox::srt_win {
namespace {

std::string own_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

/// What srt-win itself needs, to start and to find its records.
sdk::Strings own_environment() {
  sdk::Strings env;
  for (const std::string name :
       {"SystemRoot", "ProgramData", "USERPROFILE", "LOCALAPPDATA", "TEMP", "TMP"}) {
    if (!own_variable(name).empty()) env.push_back(name + "=" + own_variable(name));
  }
  return env;
}

class SrtWin {
 public:
  static constexpr std::string_view name = "srt-win", version = ODH_VERSION;
  static constexpr std::string_view description =
      "The Windows firewall and file permissions, through srt-win";
  static constexpr int priority = kOnWindows ? 100 : 0;

  SrtWin(sdk::Host host, std::string_view /*config*/) : host_(host) {}

  sdk::Probe probe() const {
    if (!kOnWindows) return {false, "it needs Windows", "use another backend on this system"};
    try {
      const Installation found = installation();
      sdk::Probe state = assess(found);
      if (!state.works) return state;
      const std::string failure =
          found.generation == Generation::user ? verify(found) : try_out(found);
      if (failure.empty()) return state;
      return {false, "a trial sandbox failed: " + failure,
              "try again, or run `\"" + found.program + "\" install --force` as an administrator"};
    } catch (const std::runtime_error& error) {
      return {false, error.what(), kHowToGet};
    }
  }

  /// The host does not hand the probe's findings back, so this asks srt-win again.
  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    sdk::LaunchPlan plan = plan_for(installation(), request, own_variable("USERPROFILE"));
    plan.env = own_environment();
    return plan;
  }

 private:
  /// A probe has ten seconds, for up to three questions or for one question and `wfp verify`.
  static constexpr std::uint32_t kQuestionMs = 2400, kVerifyMs = 7500;

  sdk::Outcome run(const sdk::Strings& argv, std::uint32_t timeout_ms = kQuestionMs) const {
    return host_.run({argv, own_environment(), {}, timeout_ms});
  }

  Installation installation() const {
    const std::string program = host_.find_program(name);
    if (program.empty())
      throw std::runtime_error("srt-win is not on the PATH, and SRT_WIN_PATH is not set");
    return examine(program, [&](const sdk::Strings& argv) { return run(argv); });
  }

  /// It starts a process under the token that commands get, so it is a trial of that too.
  std::string verify(const Installation& found) const {
    std::vector<Decoy> decoys;
    if constexpr (kOnWindows) {
      do {
        decoys.push_back(open_decoy());
      } while (decoys.back().port >= found.first_port && decoys.back().port <= found.last_port);
    }
    return verify_failure(run(verify_command(found, decoys.at(decoys.size() - 1).port), kVerifyMs));
  }

  std::string try_out(const Installation& found) const {
    const sdk::Outcome trial =
        run(plan_for(found, {.argv = {host_.libexec_dir() + "/odh-shim.exe", "check"}}, "").argv);
    if (trial.status == 0 && trial.out.starts_with("started")) return {};
    return "status " + std::to_string(trial.status) + ", " +
           trial.err.substr(0, trial.err.find_first_of("\r\n"));
  }

  sdk::Host host_;
};

}  // namespace
}  // namespace odh::sandbox::srt_win

ODH_PLUGIN(odh::sandbox::srt_win::SrtWin, odh::sdk::SandboxInterface)
