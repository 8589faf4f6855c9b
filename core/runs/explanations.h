#pragma once

#include <optional>
#include <vector>

#include "config/config.h"
#include "protocol/messages.h"
#include "resolve/resolver.h"

// Denials that nobody saw happen, worked out afterwards.
namespace odh::runs {

/// Reads are not watched, since that would slow them. This gives the hidden files that a failed
/// command line names.
std::vector<Denial> hidden_files_named(const protocol::Request& request, const std::string& home,
                                       const resolve::FilePolicy& files);

/// Why a connection that went past the proxy failed; nothing if it would have failed anyway.
std::optional<Denial> explain_direct(const protocol::Dialled& attempt,
                                     const config::Sandbox& settings,
                                     const std::vector<std::uint16_t>& forbidden_ports);

}  // namespace odh::runs
