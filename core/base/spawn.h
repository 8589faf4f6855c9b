#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/system.h"
#include "base/text.h"

namespace odh {

/// A child's process id; on Windows, a handle to it.
using Process = std::conditional_t<kSystem == System::windows, std::intptr_t, int>;

struct SpawnOptions {
  Strings argv;  ///< argv[0] is the program's path; it is not looked up.
  Strings env;   ///< The whole environment.
  /// fds[n] becomes the child's descriptor n; -1, and a missing 0 to 2, mean /dev/null.
  /// All others are closed.
  std::vector<int> fds;
  bool new_session = false;  ///< Away from the caller's terminal or console, and its Ctrl-C.
  /// Blocks every signal and keeps ignored ones ignored. Otherwise all are as for a fresh process.
  bool block_signals = false;
  std::vector<int> namespaces;  ///< Linux: entered in this order before the program starts.
};

/// Starts a program. The caller must wait for it.
Process spawn(const SpawnOptions& options);

/// Waits for a child and returns its status as a shell would: 128+n for a signal.
int wait_for(Process child);
int shell_status(int wait_status);

/// The status of a process that was killed.
inline constexpr int kKilled = 128 + 9;

struct Captured {
  int status = 0;
  bool timed_out = false;
  std::string out, err;  ///< The first MiB of each.
};

/// Runs a program to its end with `input` on stdin, and `files` open as descriptors 3, 4, ...
/// Kills its process group or job at the timeout.
Captured run_captured(const Strings& argv, const Strings& env, int timeout_ms,
                      std::string_view input = {}, const Strings& files = {});

/// The first executable `name` in the absolute folders of a PATH value. On Windows, `name` may
/// lack its .exe, .com, .cmd or .bat.
std::optional<std::string> find_program(std::string_view name, std::string_view path_variable);

int own_process_id();
/// Both are 0 on Windows.
std::uint32_t own_user_id();
std::uint32_t own_group_id();

/// The shell for a command that comes as one string.
std::string default_shell();
/// The argv that gives `script` to that shell.
Strings shell_argv(const std::string& script);

/// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> c_strings(const Strings& strings);

}  // namespace odh
