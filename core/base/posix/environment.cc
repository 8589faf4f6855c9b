#include "base/environment.h"

// macOS declares it in no header.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace odh {

Strings current_environment_entries() {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

}  // namespace odh
