#include "base/environment.h"

#include "base/windows/handles.h"

namespace odh {

Strings current_environment_entries() {
  Strings entries;
  wchar_t* block = ::GetEnvironmentStringsW();
  for (const wchar_t* at = block; at != nullptr && *at != L'\0';) {
    const std::wstring_view entry = at;
    entries.push_back(narrow(entry));
    at += entry.size() + 1;
  }
  ::FreeEnvironmentStringsW(block);
  return entries;
}

}  // namespace odh
