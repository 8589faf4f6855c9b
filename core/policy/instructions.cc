#include "policy/instructions.h"

#include <algorithm>

#include "base/path.h"

namespace odh::policy {

bool holds_instructions(std::string_view path, std::string_view workspace) {
  return std::ranges::count(kInstructionNames, name_of(path)) != 0 &&
         (is_within(path, workspace) || is_within(workspace, parent_of(path)));
}

bool leads_to_instructions(std::string_view link_text) {
  while (link_text.starts_with("./") || link_text.starts_with("../")) {
    link_text.remove_prefix(link_text.find('/') + 1);
  }
  return std::ranges::count(kInstructionNames, link_text) != 0;
}

const Reason& agents_follow_it() {
  static const Reason reason{
      "an agent would follow this link, and show its model what it finds (default)",
      "Make it a file, or a link to an AGENTS.md or CLAUDE.md beside it or above it."};
  return reason;
}

}  // namespace odh::policy
