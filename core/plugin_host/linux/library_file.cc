#include "plugin_host/library_file.h"

#include <dlfcn.h>
#include <link.h>

#include "base/memory_file.h"

namespace odh::plugin_host {

LibraryCopy::LibraryCopy(std::string_view bytes)
    : held(memory_file(bytes)), path("/proc/self/fd/" + std::to_string(held.get())) {}

LibraryCopy::~LibraryCopy() = default;

unsigned loader_flags() {
  return RTLD_NOW | RTLD_LOCAL;
}

// Linkers put the table of sections last.
std::optional<std::uint64_t> declared_size(std::string_view bytes) {
  if (!may_start_with(bytes, ELFMAG)) return std::nullopt;
  const auto header = header_at<ElfW(Ehdr)>(bytes, 0);
  if (bytes.size() < sizeof header || header.e_ehsize != sizeof header) return sizeof header;
  return header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize;
}

}  // namespace odh::plugin_host
