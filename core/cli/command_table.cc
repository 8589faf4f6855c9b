#include "base/error.h"
#include "cli/command.h"

namespace odh::cli {

// Each group of commands is defined in a file of its own.
Commands config_commands();
Commands plugin_commands();
Commands server_commands();
Commands log_commands();
Commands approval_commands();

namespace {

/// The front program runs commands itself; this entry is for the help.
Commands run_commands() {
  return {{.name = "run",
           .summary = "Run one command in the sandbox",
           .run = [](const Invocation&) -> int {
             throw UsageError("odh-core does not run commands. Use `odh run`.");
           }}};
}

}  // namespace

Commands all_commands() {
  const std::vector<Commands> groups = {
      run_commands(),      server_commands(), log_commands(),
      approval_commands(), plugin_commands(), config_commands(),
  };
  Commands all;
  for (const Commands& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace odh::cli
