#pragma once

#include <cstdint>
#include <string>

#include "base/file_lock.h"
#include "base/files.h"

// What any odh is doing to the environment with this store. A mark ends with its process.
namespace odh::environments {

enum class Work : std::uint8_t { starting, stopping };

/// It lasts as long as the result.
LockFile mark_busy(const std::string& store, Work work);

/// "starting", "stopping" or "".
std::string busy_with(const std::string& store);

/// Changes with each new mark, however brief.
FileStamp last_marked(const std::string& store);

}  // namespace odh::environments
