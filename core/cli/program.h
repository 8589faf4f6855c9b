#pragma once

#include "cli/command.h"

namespace odh::cli {

struct Program {
  std::string name, summary;
  Commands commands;
};

/// Runs the command that `arguments` name, prints any error, and returns the exit status.
int run_program(const Program& program, const Strings& arguments);

}  // namespace odh::cli
