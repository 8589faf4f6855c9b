#include "cli/command.h"

namespace odh::cli {

// Each group of commands is defined in a file of its own.
Commands run_commands();
Commands config_commands();
Commands plugin_commands();
Commands server_commands();
Commands service_commands();
Commands agent_commands();
Commands log_commands();
Commands approval_commands();
Commands setup_commands();
Commands environment_commands();
Commands worktree_commands();
Commands task_commands();
Commands node_commands();

Commands all_commands() {
  const std::vector<Commands> groups = {
      run_commands(),      server_commands(), service_commands(), environment_commands(),
      worktree_commands(), task_commands(),   node_commands(),    log_commands(),
      approval_commands(), plugin_commands(), config_commands(),  setup_commands(),
      agent_commands(),
  };
  Commands all;
  for (const Commands& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace odh::cli
