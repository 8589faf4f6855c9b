#include "base/windows/native_path.h"

#include <algorithm>
#include <cerrno>

#include "base/path.h"

namespace odh::native {

std::wstring path_of(const std::string& path) {
  if (!is_absolute(path)) return widen(path);
  std::string whole = absolute_path(path, "/");
  if (!whole.starts_with("//?/")) {
    whole = whole.starts_with("//") ? "//?/UNC" + whole.substr(1) : "//?/" + whole;
  }
  std::ranges::replace(whole, '/', '\\');
  return widen(whole);
}

void set_errno() {
  errno = errno_for(::GetLastError());
}

Handle open(const std::string& path, DWORD access, DWORD flags) {
  const HANDLE file = ::CreateFileW(path_of(path).c_str(), access,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) set_errno();
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

}  // namespace odh::native
