#include "base/windows/handles.h"

#include <fcntl.h>
#include <io.h>

#include <cerrno>

#include "base/error.h"

namespace odh {

HANDLE handle_of(int fd) {
  if (is_socket(fd)) return reinterpret_cast<HANDLE>(socket_of(fd));
  // The C library gives -2 for a standard stream that the process was started without.
  const std::intptr_t handle = fd < 0 ? -1 : ::_get_osfhandle(fd);
  return handle == -2 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(handle);
}

Fd adopt_handle(HANDLE file) {
  if (file == INVALID_HANDLE_VALUE) return {};
  Fd owned(::_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_BINARY | _O_NOINHERIT));
  if (owned) return owned;
  ::CloseHandle(file);
  throw_errno("cannot keep another file open");
}

int errno_for(DWORD error) {
  static constexpr std::pair<DWORD, int> kKnown[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                                                     {ERROR_PATH_NOT_FOUND, ENOENT},
                                                     {ERROR_INVALID_NAME, ENOENT},
                                                     {ERROR_INVALID_DRIVE, ENOENT},
                                                     {ERROR_BAD_NETPATH, ENOENT},
                                                     {ERROR_BAD_NET_NAME, ENOENT},
                                                     {ERROR_DIRECTORY, ENOTDIR},
                                                     {ERROR_ACCESS_DENIED, EACCES},
                                                     {ERROR_SHARING_VIOLATION, EBUSY},
                                                     {ERROR_PIPE_BUSY, EBUSY},
                                                     {ERROR_LOCK_VIOLATION, EAGAIN},
                                                     {ERROR_FILE_EXISTS, EEXIST},
                                                     {ERROR_ALREADY_EXISTS, EEXIST},
                                                     {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
                                                     {ERROR_BROKEN_PIPE, EPIPE},
                                                     {ERROR_NO_DATA, EPIPE},
                                                     {ERROR_PIPE_NOT_CONNECTED, EPIPE},
                                                     {ERROR_DISK_FULL, ENOSPC},
                                                     {ERROR_WRITE_PROTECT, EROFS},
                                                     {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                                                     {ERROR_INVALID_HANDLE, EBADF},
                                                     {ERROR_INVALID_PARAMETER, EINVAL},
                                                     {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
                                                     {ERROR_BAD_EXE_FORMAT, ENOEXEC},
                                                     {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                                                     {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
                                                     {WSAEACCES, EACCES},
                                                     {WSAEINVAL, EINVAL},
                                                     {WSAEMFILE, EMFILE},
                                                     {WSAEINTR, EINTR},
                                                     {WSAEWOULDBLOCK, EAGAIN},
                                                     {WSAEADDRINUSE, EADDRINUSE},
                                                     {WSAEADDRNOTAVAIL, EADDRNOTAVAIL},
                                                     {WSAEAFNOSUPPORT, EAFNOSUPPORT},
                                                     {WSAECONNREFUSED, ECONNREFUSED},
                                                     {WSAECONNRESET, ECONNRESET},
                                                     {WSAECONNABORTED, ECONNABORTED},
                                                     {WSAETIMEDOUT, ETIMEDOUT},
                                                     {WSAENETUNREACH, ENETUNREACH},
                                                     {WSAEHOSTUNREACH, EHOSTUNREACH},
                                                     {WSAENOTCONN, ENOTCONN},
                                                     {WSAESHUTDOWN, EPIPE}};
  for (const auto& [theirs, ours] : kKnown) {
    if (theirs == error) return ours;
  }
  return EIO;
}

void throw_last_error(std::string_view what) {
  const DWORD error = ::GetLastError();
  wchar_t text[512];
  const DWORD size = ::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, text, std::size(text), nullptr);
  std::string reason = narrow({text, size});
  reason.erase(reason.find_last_not_of(". \r\n") + 1);
  throw SystemError(what, errno_for(error),
                    reason.empty() ? "Windows error " + std::to_string(error) : reason);
}

std::wstring widen(std::string_view utf8) {
  std::wstring text(utf8.size(), 0);
  const int size = static_cast<int>(utf8.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
  text.resize(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

std::string narrow(std::wstring_view utf16) {
  std::string text(3 * utf16.size(), 0);
  const int size = static_cast<int>(utf16.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
  text.resize(::WideCharToMultiByte(CP_UTF8, 0, utf16.data(), size, text.data(), 3 * size, nullptr,
                                    nullptr));
  return text;
}

}  // namespace odh
