#pragma once

#include "cli/command.h"

namespace odh::cli {

struct Program {
  std::string name, summary;
  Commands commands;
};

/// Runs the command that `arguments` name, prints any error, and returns the exit status.
/// `--complete WORD...` is for the shells' completion scripts, and `--manual` for the build.
int run_program(const Program& program, const Strings& arguments);

}  // namespace odh::cli
