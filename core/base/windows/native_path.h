#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

// What the file calls for Windows share.
namespace odh::native {

std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

/// A path as the system takes it literally: at any length, and with no name trimmed.
std::wstring path_of(const std::string& path);

/// Sets errno from the thread's last Windows error.
void set_errno();

using File = std::unique_ptr<void, decltype(&::CloseHandle)>;

/// Opens a file or folder that exists, in nobody's way. Null, with errno set, if that fails.
File open(const std::string& path, DWORD access, DWORD flags = 0);

}  // namespace odh::native
