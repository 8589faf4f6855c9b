#include "resolve/mount_point.h"

#include "base/error.h"

namespace odh::resolve {

void make_mount_point(const std::string&, std::string_view, bool) {
  throw Error("this backend needs mounts, which only Linux has. Name another in plugins.sandbox.");
}

}  // namespace odh::resolve
