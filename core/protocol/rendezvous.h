#pragma once

#include <string>

#include "base/locations.h"

// How a runner finds a server that can answer for it.
namespace odh::protocol {

/// Equal for two processes that come from one build and see the same files and network.
std::string identity();

/// The program that an agent is given as its shell. Agents go by a shell's name to know its syntax.
std::string agent_shell();

std::string scopes_folder(const Locations& locations);

/// Where the server that holds a scope listens. Throws UsageError for an unusable name.
std::string scope_socket(const Locations& locations, const std::string& name);

/// Started from a folder that is named like a socket with this ending, that shell asks there.
inline constexpr std::string_view kOwnShellSuffix = "+shell";

}  // namespace odh::protocol
