#pragma once

#include <odh/sandbox.hpp>

#include "common/paths.h"

// For turning a request into another program's settings.
namespace odh::sandbox {

/// The access that the nearest rule above `path` gives.
sdk::Access access_around(const std::vector<sdk::PathRule>& rules, std::string_view path);

/// The rules less the one for /tmp, for a program that provides that folder itself.
std::vector<sdk::PathRule> without_temp(std::vector<sdk::PathRule> rules);

/// Returns `path`, or throws if it holds a character that `program` would take for a pattern.
std::string literal(std::string path, const char* special, std::string_view program);

/// A JSON array of values that are JSON already.
std::string json_array(const sdk::Strings& values);
std::string json_strings(const sdk::Strings& texts);

/// Returns a JSON object. Throws if it is not UTF-8, as the program would then miss a path.
std::string checked_json(std::string text);

}  // namespace odh::sandbox
