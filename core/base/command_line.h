#pragma once

#include <string>

#include "base/text.h"

// A Windows program gets one string, and splits it itself.
namespace odh {

/// The string from which the C library's rules give `argv` back. There are two exceptions, as
/// cmd.exe has other rules. The argv of cmd_argv leaves its script as it is. A batch file is run
/// through `cmd`, with arguments that stay text. Throws Error for what cannot be expressed.
std::string windows_command_line(const Strings& argv, const std::string& cmd);

/// The argv that has `cmd` run `script`.
Strings cmd_argv(const std::string& cmd, const std::string& script);

bool is_batch_file(const std::string& program);

}  // namespace odh
