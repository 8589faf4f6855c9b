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

enum class Setup { missing, outdated, needs_login, done };
enum class Filters { missing, unreadable, installed };

struct Installation {
  std::string program;
  Generation generation = Generation::unknown;
  Setup setup = Setup::missing;  ///< Of the group or the user.
  Filters filters = Filters::missing;
  std::string user_sid;
  bool profile_is_open = false;  ///< `profile grant` lets the sandbox read much of the user's.
  /// The loopback ports that the filters leave open.
  std::uint32_t first_port = 60080, last_port = 60089;
};

inline constexpr const char* kGroup = "sandbox-runtime-net";
inline constexpr const char* kHowToGet =
    "run `npm install -g @anthropic-ai/sandbox-runtime@0.0.84`, set SRT_WIN_PATH to that package's "
    "vendor\\srt-win\\x64\\srt-win.exe (or arm64), and run that program with `install`";

/// Tells the generations apart by the questions that each answers, as their versions do not.
Installation examine(const std::string& program,
                     const std::function<sdk::Outcome(const sdk::Strings& argv)>& run);

/// The argv that makes the current generation try to reach a port where the caller listens.
sdk::Strings verify_command(const Installation& found, std::uint16_t port);
/// Empty if that command's outcome shows the filters at work; else what went wrong.
std::string verify_failure(const sdk::Outcome& outcome);

/// What the installation can enforce, or what is missing and the steps that install it.
sdk::Probe assess(const Installation& found);

}  // namespace odh::sandbox::srt_win
