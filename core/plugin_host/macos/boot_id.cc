#include "plugin_host/boot_id.h"

#include <sys/sysctl.h>

namespace odh::plugin_host {

std::string boot_id() {
  char id[64] = {};
  std::size_t size = sizeof id - 1;
  ::sysctlbyname("kern.bootsessionuuid", id, &size, nullptr, 0);
  return id;
}

}  // namespace odh::plugin_host
