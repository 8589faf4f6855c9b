#pragma once

#include <string>

namespace odh {

/// Whether this process is root's, for whom modes mean nothing. Never on Windows.
bool is_superuser();

/// Whether the mode of what is at `path` keeps other users from reading it. Never on Windows.
bool is_closed_to_others(const std::string& path);

}  // namespace odh
