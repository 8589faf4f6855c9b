#include "devcontainer/lifecycle.h"

#include <algorithm>

namespace odh::devcontainer {

std::vector<Command> commands_in(const Json& value, const std::string& name) {
  std::vector<Command> commands;
  if (value.is_object()) {
    for (const auto& [key, one] : value.as_object()) {
      std::ranges::move(commands_in(one, name + ", \"" + printable(key) + "\""),
                        std::back_inserter(commands));
    }
  } else if (value.is_array() && !value.as_array().empty()) {
    commands.push_back({name, value.as_strings()});
  } else if (value.is_string() && !trim(value.as_string()).empty()) {
    commands.push_back({name, {"/bin/sh", "-c", value.as_string()}});
  }
  return commands;
}

}  // namespace odh::devcontainer
