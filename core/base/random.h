#pragma once

#include <cstddef>
#include <string>

namespace odh {

/// Up to 256 bytes from the system's generator, fit for secrets.
std::string random_bytes(std::size_t size);

}  // namespace odh
