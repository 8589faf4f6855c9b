#pragma once

#include <string_view>

#include "http/message.h"

namespace odh::http {

constexpr std::size_t kMaxHeadBytes = 64 << 10;
constexpr std::size_t kMaxBodyBytes = 64 << 10;

/// Parses a request line and headers, without the empty line after them. Throws Refusal for
/// anything malformed or ambiguous, and for a body that is too long or has no stated length.
Request parse_head(std::string_view head);

/// The value of the first Host header in such a head, which need not be well formed.
std::string_view host_in(std::string_view head);

}  // namespace odh::http
