#pragma once

#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/json.h"

namespace odh::devcontainer {

/// What ${...} stands for. ${containerEnv:X} and unknown names stay as they are.
struct Variables {
  Environment host;
  std::string local_folder, container_folder, id;

  std::string replace(std::string_view text) const;
  /// In every string value.
  Json replace(const Json& value) const;
};

/// The names of the host variables that `replace` would read for this value.
Strings host_variables_in(const Json& value);

}  // namespace odh::devcontainer
