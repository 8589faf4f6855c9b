#pragma once

#include <string>

#include "base/locations.h"

namespace odh::protocol {

/// One conversation with Claude Code or Codex. The hook notes its workspace where no command can
/// change it, so that stays the same wherever the model moves.
struct Conversation {
  /// Throws UsageError if `id` cannot be part of a scope's name.
  Conversation(const Locations& locations, const std::string& agent, const std::string& id);

  /// What `file` holds, or "" if the conversation has not started.
  std::string workspace() const;

  std::string scope, file;
};

}  // namespace odh::protocol
