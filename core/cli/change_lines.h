#pragma once

#include "approvals/service.h"

namespace odh::cli {

/// A value must not be able to pose as further lines, so each is made printable by itself.
inline std::string change_lines(const approvals::Changes& changes, const std::string& indent) {
  std::string text;
  for (const approvals::Change& change : changes) text += indent + printable(change.text()) + "\n";
  return text;
}

}  // namespace odh::cli
