#pragma once

// clang-format off
#include <winsock2.h>  // It must come before windows.h.
#include <windows.h>
// clang-format on

#include <memory>
#include <string>
#include <string_view>

#include "base/fd.h"

// Between Windows' handles, errors and text, and odh's.
namespace odh {

/// Set in the number of an Fd that is a socket. Any other is a descriptor of the C library.
inline constexpr int kSocketBit = 1 << 30;

inline bool is_socket(int fd) {
  return fd >= 0 && (fd & kSocketBit) != 0;
}
inline SOCKET socket_of(int fd) {
  return is_socket(fd) ? static_cast<SOCKET>(fd & ~kSocketBit) : INVALID_SOCKET;
}
/// Empty for INVALID_SOCKET.
inline Fd adopt_socket(SOCKET socket) {
  return socket == INVALID_SOCKET ? Fd() : Fd(static_cast<int>(socket) | kSocketBit);
}

/// Borrowed. INVALID_HANDLE_VALUE if `fd` has none.
HANDLE handle_of(int fd);
/// Takes a file, pipe or device. Empty for INVALID_HANDLE_VALUE, with the last error left alone.
Fd adopt_handle(HANDLE file);

/// Owns any other handle: a process, job, event or token.
struct CloseWith {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseWith>;

/// The errno value nearest to an error of Windows or Winsock.
int errno_for(DWORD error);
/// Throws SystemError for GetLastError(), which is also WSAGetLastError().
[[noreturn]] void throw_last_error(std::string_view what);

std::wstring widen(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

}  // namespace odh
