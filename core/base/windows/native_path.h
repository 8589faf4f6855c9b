#pragma once

#include <string>

#include "base/windows/handles.h"

// What the file calls for Windows share.
namespace odh::native {

/// A path as the system takes it literally: at any length, and with no name trimmed.
std::wstring path_of(const std::string& path);

/// Sets errno from the thread's last Windows error.
void set_errno();

/// Opens a file or folder that exists, in nobody's way. Null, with errno set, if that fails.
Handle open(const std::string& path, DWORD access, DWORD flags = 0);

}  // namespace odh::native
