#include "base/private_file.h"

#include <aclapi.h>

#include "base/error.h"
#include "base/windows/access_list.h"
#include "base/windows/native_path.h"
#include "base/windows/owner_only.h"

namespace odh {

Fd create_private_file(const std::string& path, IfExists if_exists) {
  const HANDLE file = ::CreateFileW(
      native::path_of(path).c_str(), GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, OwnerOnly().attributes(),
      if_exists == IfExists::fail ? CREATE_NEW : OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) native::set_errno();
  return adopt_handle(file);
}

bool is_private(const std::string& path) {
  const Handle file = native::open(path, READ_CONTROL);
  const auto outsiders = file ? outsiders_of(file.get()) : std::nullopt;
  return outsiders && outsiders->owner.empty() && outsiders->grants.empty();
}

void make_private(const std::string& path) {
  OwnerOnly only;
  ACL* list = nullptr;
  BOOL present = FALSE, defaulted = FALSE;
  ::GetSecurityDescriptorDacl(only.attributes()->lpSecurityDescriptor, &present, &list, &defaulted);
  std::wstring name = native::path_of(path);
  const DWORD result = ::SetNamedSecurityInfoW(
      name.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
      nullptr, nullptr, list, nullptr);
  if (result == ERROR_SUCCESS) return;
  ::SetLastError(result);
  throw_last_error("cannot make " + path + " private");
}

}  // namespace odh
