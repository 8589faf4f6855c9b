#pragma once

#include <optional>
#include <string_view>

#include "config/config.h"

// Settings from one place laid over those from another.
namespace odh::config {

/// Makes `setting` the value of its key.
void put(Config& config, Setting setting);

/// The same, except that denials and grants add to the lists that are there.
void lay_over(Config& config, Setting setting);

/// Whether the value of `key` comes from a variable, which no file overrides.
bool set_by_environment(const Config& config, std::string_view key);

/// The config with its section `mcp.<name>` laid over `sandbox`; nothing if there is no such
/// section. The name may be in any case.
std::optional<Config> for_mcp_server(const Config& config, std::string_view name);

}  // namespace odh::config
