#pragma once

#include <optional>

#include "common/workload.h"

// The two ways to ask an engine for a container.
namespace odh::runtime {

/// What follows `create` on a client's command line, which has to read `env_file` on its stdin.
Strings create_arguments(const Workload& workload);
/// Nothing if that format cannot hold a value.
std::optional<std::string> env_file(const Variables& env);

/// The body for the API, which saves starting the client. Nothing if the workload has a setting in
/// the client's own syntax, which only the client reads as the user expects.
std::optional<json::value> create_body(const Workload& workload);

}  // namespace odh::runtime
