#include "plugin_host/boot_id.h"

#include <windows.h>

namespace odh::plugin_host {

std::string boot_id() {
  char machine[256] = {};
  DWORD boots = 0, size = sizeof machine;
  ::GetComputerNameA(machine, &size);
  size = sizeof boots;
  ::RegGetValueA(HKEY_LOCAL_MACHINE,
                 R"(SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\)"
                 "PrefetchParameters",
                 "BootId", RRF_RT_REG_DWORD, nullptr, &boots, &size);
  return machine + (":" + std::to_string(boots));
}

}  // namespace odh::plugin_host
