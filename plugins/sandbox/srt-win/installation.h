#pragma once

#include <functional>

#include <odh/sandbox.hpp>

// Two incompatible programs are called srt-win. This finds out which one is here, and in what
// state.
namespace odh::sandbox::srt_win {

enum class Generation {
  unknown,
  group,  ///< The older: a local group tells the firewall who is confined. It has no file rules.
  user,   ///< The current: commands run as a local user of their own.
};

enum class Setup { missing, needs_login, done };
enum class Filters { missing, unreadable, installed };

struct Installation {
  std::string program;
  Generation generation = Generation::unknown;
  Setup setup = Setup::missing;  ///< Of the group or the user.
  Filters filters = Filters::missing;
  bool denies_files = false;
  /// The loopback ports that the filters leave open.
  std::uint32_t first_port = 60080, last_port = 60089;
};

inline constexpr const char* kGroup = "sandbox-runtime-net";
inline constexpr const char* kHowToGet =
    "run `npm install -g @anthropic-ai/sandbox-runtime@0.0.84`, set SRT_WIN_PATH to that package's "
    "vendor\\srt-win\\x64\\srt-win.exe (or arm64), and run that program with `install`";

/// SRT_WIN_PATH's value if it has one, else what was found on the PATH. Throws if neither will do.
std::string choose_program(const std::string& variable, const std::string& on_path);

/// Tells the generations apart by the questions that each answers, as their versions do not.
Installation examine(const std::string& program,
                     const std::function<sdk::Outcome(const sdk::Strings& argv)>& run);

/// What the installation can enforce, or what is missing and the steps that install it.
sdk::Probe assess(const Installation& found);

}  // namespace odh::sandbox::srt_win
