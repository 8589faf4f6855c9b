#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"

// Files that only this user may open: by mode, or on Windows by an access list, which may also
// name the system and its administrators.
namespace odh {

enum class IfExists : std::uint8_t { open, fail };

/// Opens a file to read and write, creating it owner-only. Empty on failure, with errno set.
Fd create_private_file(const std::string& path, IfExists if_exists);

/// Follows links. False if there is no telling.
bool is_private(const std::string& path);
void make_private(const std::string& path);

}  // namespace odh
