#include "plugin_tool/process_state.h"

#include <fcntl.h>

#include <csignal>
#include <cstdint>

#include "base/files.h"

namespace odh::plugin_tool {

ProcessState system_process_state() {
  Strings handlers, inheritable;
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    handlers.push_back(std::to_string(reinterpret_cast<std::uintptr_t>(action.sa_handler)));
  }
  for (const FolderEntry& entry : list_folder("/dev/fd")) {
    if (::fcntl(std::stoi(entry.name), F_GETFD) == 0) inheritable.push_back(entry.name);
  }
  return {{"the signal handlers", join(handlers, " ")},
          {"the descriptors that are not close-on-exec", join(inheritable, " ")}};
}

}  // namespace odh::plugin_tool
