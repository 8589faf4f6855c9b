#pragma once

#include <optional>
#include <string>

#include "protocol/messages.h"

namespace odh::runner {

struct Options {
  protocol::Request request;  ///< The command and the flags; nothing about the caller yet.
  std::string report;
};

/// Nothing if `args`, which follow the program's name, are not `odh run` or ask for its help.
/// Throws UsageError.
std::optional<Options> parse_options(const Strings& args);

}  // namespace odh::runner
