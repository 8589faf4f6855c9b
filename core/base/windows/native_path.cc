#include "base/windows/native_path.h"

#include <algorithm>
#include <cerrno>

#include "base/path.h"

namespace odh::native {

std::wstring wide(std::string_view utf8) {
  std::wstring out(utf8.size(), L'\0');
  const int size = static_cast<int>(utf8.size());
  out.resize(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, out.data(), size));
  return out;
}

std::string narrow(std::wstring_view utf16) {
  std::string out(3 * utf16.size(), '\0');
  out.resize(::WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()),
                                   out.data(), static_cast<int>(out.size()), nullptr, nullptr));
  return out;
}

std::wstring path_of(const std::string& path) {
  if (!is_absolute(path)) return wide(path);
  std::string whole = absolute_path(path, "/");
  if (!whole.starts_with("//?/")) {
    whole = whole.starts_with("//") ? "//?/UNC" + whole.substr(1) : "//?/" + whole;
  }
  std::ranges::replace(whole, '/', '\\');
  return wide(whole);
}

void set_errno() {
  switch (::GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
      errno = ENOENT;
      break;
    case ERROR_DIRECTORY:
      errno = ENOTDIR;
      break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
      errno = EACCES;
      break;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
      errno = EEXIST;
      break;
    case ERROR_DISK_FULL:
      errno = ENOSPC;
      break;
    case ERROR_CANT_RESOLVE_FILENAME:
      errno = ELOOP;
      break;
    default:
      errno = EIO;
  }
}

File open(const std::string& path, DWORD access, DWORD flags) {
  const HANDLE file = ::CreateFileW(path_of(path).c_str(), access,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) set_errno();
  return {file == INVALID_HANDLE_VALUE ? nullptr : file, ::CloseHandle};
}

}  // namespace odh::native
