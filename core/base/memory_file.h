#pragma once

#include <string_view>

#include "base/fd.h"

namespace odh {

/// A nameless file that holds `content`, positioned at its start.
Fd memory_file(std::string_view content);

void rewind_file(int fd);

}  // namespace odh
