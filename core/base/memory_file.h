#pragma once

#include <string_view>

#include "base/fd.h"

namespace odh {

/// A nameless file that holds `content`, positioned at its start.
Fd memory_file(std::string_view content);

void rewind_file(int fd);

inline std::string read_from_start(const Fd& file, std::size_t limit) {
  rewind_file(file.get());
  return read_up_to(file.get(), limit);
}

}  // namespace odh
