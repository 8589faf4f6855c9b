#include <cstdlib>

#include "srt-win/command_line.h"

namespace odh::sandbox::srt_win {
namespace {

#ifdef _WIN32
constexpr bool kOnWindows = true;
#else
constexpr bool kOnWindows = false;
#endif

/// What srt-win itself needs, to start and to find its records.
sdk::Strings own_environment() {
  sdk::Strings env;
  for (const std::string name : {"SystemRoot", "ProgramData", "USERPROFILE", "LOCALAPPDATA"}) {
    if (const char* value = std::getenv(name.c_str())) env.push_back(name + "=" + value);
  }
  return env;
}

class SrtWin {
 public:
  static constexpr std::string_view name = "srt-win", version = ODH_VERSION;
  static constexpr std::string_view description = "The Windows firewall, through srt-win";
  static constexpr int priority = kOnWindows ? 100 : 0;

  SrtWin(sdk::Host host, std::string_view /*config*/) : host_(host) {}

  sdk::Probe probe() const {
    if (!kOnWindows) return {false, "it needs Windows", "use another backend on this system"};
    try {
      const Installation found = installation();
      sdk::Probe state = assess(found);
      if (!state.works) return state;
      const sdk::Outcome trial =
          run(command_line(found, {.argv = {host_.libexec_dir() + "/odh-shim.exe", "check"},
                                   .proxy_port = found.first_port}));
      if (trial.status == 0 && trial.out.starts_with("started")) return state;
      return {false, "a trial sandbox failed: " + trial.err.substr(0, trial.err.find('\n')),
              "run srt-win's `install` again, and put odh where every local user can read it"};
    } catch (const std::runtime_error& error) {
      return {false, error.what(), kHowToGet};
    }
  }

  /// The host does not hand the probe's findings back, so this asks srt-win again.
  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    return {command_line(installation(), request), own_environment()};
  }

 private:
  /// A probe has ten seconds, and makes up to four calls.
  sdk::Outcome run(const sdk::Strings& argv) const {
    return host_.run({argv, own_environment(), {}, 2400});
  }

  Installation installation() const {
    const char* variable = std::getenv("SRT_WIN_PATH");
    return examine(
        choose_program(variable != nullptr ? variable : "", host_.find_program("srt-win.exe")),
        [&](const sdk::Strings& argv) { return run(argv); });
  }

  sdk::Host host_;
};

}  // namespace
}  // namespace odh::sandbox::srt_win

ODH_PLUGIN(odh::sandbox::srt_win::SrtWin, odh::sdk::SandboxInterface)
