#pragma once

#include <string>
#include <string_view>

#include "base/system.h"
#include "base/text.h"

namespace odh::config {

/// Whether an entry of sandbox.env_whitelist, `NAME` or `NAME*`, stands for `name`.
inline bool covers_variable(std::string_view entry, std::string_view name,
                            System system = kSystem) {
  const auto key = [&](std::string_view text) {
    return system == System::windows ? to_lower(text) : std::string(text);
  };
  if (!entry.ends_with('*')) return key(name) == key(entry);
  return key(name).starts_with(key(entry.substr(0, entry.size() - 1)));
}

}  // namespace odh::config
