#include "base/windows/owner_only.h"

#include <sddl.h>

#include "base/error.h"

namespace odh {

std::string sid_text(PSID sid) {
  char* text = nullptr;
  if (!::ConvertSidToStringSidA(sid, &text)) return "";
  const std::unique_ptr<void, decltype(&::LocalFree)> owner(text, ::LocalFree);
  return text;
}

std::string user_of(HANDLE process) {
  HANDLE token = nullptr;
  if (!::OpenProcessToken(process, TOKEN_QUERY, &token)) return "";
  const Handle owner(token);
  struct {
    TOKEN_USER user;
    char room_for_sid[SECURITY_MAX_SID_SIZE];
  } answer{};
  DWORD size = 0;
  if (!::GetTokenInformation(token, TokenUser, &answer, sizeof answer, &size)) return "";
  return sid_text(answer.user.User.Sid);
}

const std::string& current_user() {
  static const std::string user = user_of(::GetCurrentProcess());
  if (user.empty()) throw Error("cannot tell which user odh runs as");
  return user;
}

OwnerOnly::OwnerOnly() {
  const std::string rules = "O:" + current_user() + "D:P(A;OICI;FA;;;" + current_user() + ")";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!::ConvertStringSecurityDescriptorToSecurityDescriptorA(rules.c_str(), SDDL_REVISION_1,
                                                              &descriptor, nullptr)) {
    throw Error("cannot make an access list for the user " + current_user());
  }
  descriptor_.reset(descriptor);
  attributes_ = {sizeof attributes_, descriptor, FALSE};
}

}  // namespace odh
