#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace odh::resolve {

/// One file that git tracks, as git last saw it.
struct IndexEntry {
  std::string_view path, object_id;
  std::uint32_t modified_s, modified_ns, mode, size;
};

/// Visits the entries of a git index (versions 2 to 4), as far as it is well-formed.
void read_git_index(std::string_view bytes, std::size_t id_size,
                    const std::function<void(const IndexEntry&)>& visit);

}  // namespace odh::resolve
