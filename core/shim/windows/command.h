#pragma once

#include <variant>

#include "base/windows/process.h"

namespace odh::shim {

/// Makes the command, looked up on the PATH in its environment and never in the current folder.
/// If it cannot, says why on the command's stderr, and gives 127 (not found) or 126.
std::variant<std::unique_ptr<Child>, int> make_command(SpawnOptions options,
                                                       const std::string& folder, DWORD flags);

}  // namespace odh::shim
