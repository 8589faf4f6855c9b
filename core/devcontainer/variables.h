#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/json.h"

namespace odh::devcontainer {

/// What ${...} stands for. ${containerEnv:X} and unknown names stay as they are.
struct Variables {
  Environment host;
  std::string local_folder, container_folder, id;
  bool reads_host = true;  ///< If not, host variables stay as they are too.

  /// Once: what a variable stands for is not searched for more variables.
  std::string replace(std::string_view text) const;
  /// In every string value.
  Json replace(const Json& value) const;
  std::string replace(const std::string& text) const { return replace(std::string_view(text)); }
  std::string replace(const char* text) const { return replace(std::string_view(text)); }
};

/// The names of the host variables that `replace` would read for this value, sorted.
Strings host_variables_in(const Json& value);

/// Replaces ${containerEnv:X}, and nothing else.
std::string with_container_env(std::string_view text,
                               const std::map<std::string, std::string>& container_env);

}  // namespace odh::devcontainer
