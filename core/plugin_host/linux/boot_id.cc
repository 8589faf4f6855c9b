#include "plugin_host/boot_id.h"

#include "base/files.h"

namespace odh::plugin_host {

std::string boot_id() {
  return std::string(trim(read_file("/proc/sys/kernel/random/boot_id", 100).value_or("")));
}

}  // namespace odh::plugin_host
