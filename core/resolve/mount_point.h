#pragma once

#include <string>
#include <string_view>

namespace odh::resolve {

/// Makes `path` in the folder `top`, for a mount. Sandboxed commands write that folder, so no link
/// in it is followed. Throws on a system without mounts.
void make_mount_point(const std::string& top, std::string_view path, bool is_folder);

}  // namespace odh::resolve
