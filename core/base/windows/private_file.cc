#include "base/private_file.h"

#include <aclapi.h>

#include "base/error.h"
#include "base/windows/handles.h"
#include "base/windows/native_path.h"
#include "base/windows/owner_only.h"

namespace odh {
namespace {

/// Those who could take any file anyway, and the names that stand for its owner.
bool is_trusted(PSID sid) {
  for (const auto kind : {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                          WinCreatorOwnerRightsSid}) {
    if (::IsWellKnownSid(sid, kind)) return true;
  }
  return text_of_sid(sid) == own_user_sid();
}

bool admits_only_the_trusted(ACL& list) {
  for (DWORD at = 0; at < list.AceCount; ++at) {
    void* found = nullptr;
    if (!::GetAce(&list, at, &found)) return false;
    auto* entry = static_cast<ACCESS_ALLOWED_ACE*>(found);
    if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE) continue;
    if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&entry->SidStart)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Fd create_private_file(const std::string& path, IfExists if_exists) {
  const HANDLE file = ::CreateFileW(
      native::path_of(path).c_str(), GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, OwnerOnly().attributes(),
      if_exists == IfExists::fail ? CREATE_NEW : OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) native::set_errno();
  return adopt_handle(file);
}

bool is_private(const std::string& path) {
  const native::File file = native::open(path, READ_CONTROL);
  PSID owner = nullptr;
  ACL* list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!file || ::GetSecurityInfo(file.get(), SE_FILE_OBJECT,
                                 OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                                 nullptr, &list, nullptr, &descriptor) != ERROR_SUCCESS) {
    return false;
  }
  const std::unique_ptr<void, decltype(&::LocalFree)> holder(descriptor, ::LocalFree);
  // No list at all means that everyone has access.
  return owner && is_trusted(owner) && list && admits_only_the_trusted(*list);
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
