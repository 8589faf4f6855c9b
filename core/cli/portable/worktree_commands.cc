#include "cli/containers.h"

namespace odh::cli {

Commands worktree_commands() {
  const auto refuse = environment_commands().front().run;
  const Option folder{"--dir", "DIR", ""};
  const Positional branch{"BRANCH", ""};
  return {
      {.name = "worktree", .hidden = true},
      {"worktree add", "", {{"--from", "REF", ""}, folder}, {branch}, true, true, false, refuse},
      {"worktree list", "", {folder}, {}, true, true, false, refuse},
      {"worktree remove", "", {{"--force", "", ""}, folder}, {branch}, false, true, false, refuse}};
}

}  // namespace odh::cli
