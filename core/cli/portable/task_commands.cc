#include "cli/containers.h"

namespace odh::cli {

Commands task_commands() {
  const std::vector<Option> options = {{"--variant", "SETTINGS", "", false, true},
                                       {"--dir", "DIR", ""},
                                       {"--from", "REF", ""},
                                       {"--name", "NAME", ""},
                                       {"--wait", "", ""},
                                       {"--force", "", ""}};
  const auto refuse = environment_commands().front().run;
  return {{"task", "", options, {{"WORDS", "", false, true}}, true, true, false, refuse}};
}

}  // namespace odh::cli
