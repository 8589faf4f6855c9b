#include "base/windows/access_list.h"

#include <aclapi.h>

#include "base/windows/owner_only.h"

namespace odh {
namespace {

constexpr const char* kEveryone = "S-1-1-0";
constexpr const char* kTrustedInstaller =
    "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464";

/// The last two kinds stand for the file's owner, who is judged apart.
bool is_outsider(PSID sid) {
  for (const auto kind : {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                          WinCreatorOwnerRightsSid}) {
    if (::IsWellKnownSid(sid, kind)) return false;
  }
  const std::string text = sid_text(sid);
  return text != current_user() && text != kTrustedInstaller;
}

}  // namespace

std::optional<Outsiders> outsiders_of(HANDLE file) {
  PSID owner = nullptr;
  ACL* list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (::GetSecurityInfo(file, SE_FILE_OBJECT,
                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr,
                        &list, nullptr, &descriptor) != ERROR_SUCCESS) {
    return std::nullopt;
  }
  const std::unique_ptr<void, decltype(&::LocalFree)> holder(descriptor, ::LocalFree);
  if (owner == nullptr) return std::nullopt;
  Outsiders found{is_outsider(owner) ? sid_text(owner) : ""};
  if (list == nullptr) found.grants.push_back({kEveryone, FILE_ALL_ACCESS, false});
  for (DWORD at = 0; list != nullptr && at < list->AceCount; ++at) {
    void* item = nullptr;
    if (!::GetAce(list, at, &item)) return std::nullopt;
    auto& entry = *static_cast<ACCESS_ALLOWED_ACE*>(item);
    if (entry.Header.AceType == ACCESS_DENIED_ACE_TYPE) continue;
    if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE) return std::nullopt;
    if (!is_outsider(&entry.SidStart)) continue;
    found.grants.push_back(
        {sid_text(&entry.SidStart), entry.Mask, (entry.Header.AceFlags & INHERIT_ONLY_ACE) != 0});
  }
  return found;
}

}  // namespace odh
