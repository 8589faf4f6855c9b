#pragma once

#include <functional>
#include <string>

#include "cli/findings.h"

namespace odh::plugin_tool {

using cli::Finding;
using cli::Findings;

/// Throws Error unless `holds`.
void expect(bool holds, const std::string& otherwise);

/// Passes with `promise` as its detail, or fails with the message of what `body` throws.
Finding attempt(std::string name, std::string promise, const std::function<void()>& body);

}  // namespace odh::plugin_tool
