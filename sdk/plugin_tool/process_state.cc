#include "plugin_tool/process_state.h"

#include <filesystem>

#include "base/environment.h"

namespace odh::plugin_tool {

ProcessState process_state() {
  ProcessState state = system_process_state();
  state["the environment"] = join(current_environment_entries(), "\n");
  state["the working folder"] = std::filesystem::current_path().string();
  return state;
}

}  // namespace odh::plugin_tool
