#pragma once

#include <cstddef>

namespace odh {

/// How many files and sockets this process may have open.
std::size_t descriptor_limit();

/// Raises that as far as the system allows.
void raise_descriptor_limit();

}  // namespace odh
