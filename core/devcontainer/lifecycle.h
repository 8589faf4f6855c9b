#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"

namespace odh::devcontainer {

/// In the order in which they run.
inline constexpr const char* kContainerCommands[] = {"onCreateCommand", "updateContentCommand",
                                                     "postCreateCommand", "postStartCommand",
                                                     "postAttachCommand"};

struct Command {
  std::string name;  ///< For people: its origin, and its key if it has one.
  Strings argv;
};

/// What one lifecycle value runs side by side. Text goes to a shell, a list is an argv, and an
/// object holds several of either.
std::vector<Command> commands_in(const Json& value, const std::string& name);

}  // namespace odh::devcontainer
