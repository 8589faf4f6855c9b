#pragma once

#include <odh/dockerfile.hpp>

#include "base/text.h"

// The ways to read a Dockerfile. Its syntax is in the SDK, since runtimes need it too.
namespace odh::devcontainer {

using sdk::dockerfile::Dialect;
using sdk::dockerfile::directive;
using sdk::dockerfile::Instruction;
using sdk::dockerfile::Marker;
using sdk::dockerfile::markers_of;

/// Each way in which some builder may read it.
std::vector<Dialect> possible_dialects(std::string_view dockerfile);

/// With continued lines joined, and without comments and the bodies of here-documents.
/// Throws UsageError if there are too many.
std::vector<Instruction> instructions_of(std::string_view dockerfile, const Dialect& dialect);

}  // namespace odh::devcontainer
