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
Commands review_commands();
Commands approval_commands();
Commands setup_commands();
Commands environment_commands();
Commands project_commands();
Commands worktree_commands();
Commands task_commands();
Commands node_commands();

Commands all_commands() {
  const std::pair<const char*, std::vector<Commands>> sections[] = {
      {"Sandbox", {run_commands(), log_commands(), setup_commands(), agent_commands()}},
      {"Environments",
       {environment_commands(), project_commands(), worktree_commands(), task_commands(),
        node_commands()}},
      {"Approvals", {review_commands(), approval_commands()}},
      {"Server", {server_commands(), service_commands()}},
      {"Settings and checks", {config_commands(), plugin_commands()}},
  };
  Commands all;
  for (const auto& [heading, groups] : sections) {
    for (const Commands& group : groups) {
      for (const Command& command : group) {
        all.push_back(command);
        if (command.name.find(' ') == std::string::npos) all.back().heading = heading;
      }
    }
  }
  return all;
}

}  // namespace odh::cli
