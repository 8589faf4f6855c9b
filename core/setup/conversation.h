#pragma once

#include <string>

#include "setup/setup.h"

namespace odh::setup {

/// One conversation with Claude Code or Codex. Its workspace is noted when it starts, where no
/// command can change it, so it stays the same wherever the model moves.
class Conversation {
 public:
  Conversation(const Context& context, const std::string& agent, const std::string& id);

  /// Takes the checkout that holds `folder` as the workspace.
  void start(const std::string& folder) const;
  /// "" if it has not started.
  std::string workspace() const;
  /// Stops its background processes.
  void end() const;

  /// The `odh run` for one of its commands. Throws Error if it has not started.
  Strings run_argv(const std::string& command) const;

 private:
  const Context& context_;
  std::string scope_, file_;
};

}  // namespace odh::setup
