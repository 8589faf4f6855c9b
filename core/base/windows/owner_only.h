#pragma once

#include <memory>
#include <string>

#include "base/windows/handles.h"

namespace odh {

/// The security identifier of the user whom a process runs as, as text; "" if there is no telling.
std::string user_of(HANDLE process);
std::string sid_text(PSID sid);
const std::string& current_user();

/// Makes a new file, folder or pipe this user's alone, and likewise what is made in such a folder.
class OwnerOnly {
 public:
  OwnerOnly();
  SECURITY_ATTRIBUTES* attributes() { return &attributes_; }

 private:
  std::unique_ptr<void, decltype(&::LocalFree)> descriptor_{nullptr, ::LocalFree};
  SECURITY_ATTRIBUTES attributes_{};
};

}  // namespace odh
