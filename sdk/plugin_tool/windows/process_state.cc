#include "plugin_tool/process_state.h"

#include <windows.h>

#include <cstdint>

namespace odh::plugin_tool {

ProcessState system_process_state() {
  const auto filter = ::SetUnhandledExceptionFilter(nullptr);
  ::SetUnhandledExceptionFilter(filter);
  return {{"the crash handler", std::to_string(reinterpret_cast<std::uintptr_t>(filter))},
          {"the error mode", std::to_string(::GetErrorMode())}};
}

}  // namespace odh::plugin_tool
