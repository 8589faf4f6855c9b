#include "plugin_host/library_file.h"

#include <dlfcn.h>
#include <mach-o/loader.h>
#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/macos/user_folder.h"
#include "base/random.h"

namespace odh::plugin_host {

// dyld checks the signature of a file by its name, which is needed only until it is loaded.
LibraryCopy::LibraryCopy(std::string_view bytes)
    : path(user_cache_folder() + "odh-" + to_hex(random_bytes(8))) {
  replace_file(path, bytes);
}

LibraryCopy::~LibraryCopy() {
  ::unlink(path.c_str());
}

unsigned loader_flags() {
  return RTLD_NOW | RTLD_LOCAL;
}

std::optional<std::uint64_t> declared_size(std::string_view bytes) {
  if (bytes.starts_with("\xca\xfe\xba\xbe")) return 0;  // dyld measures a universal file itself.
  if (!may_start_with(bytes, "\xcf\xfa\xed\xfe")) return std::nullopt;
  const auto header = header_at<mach_header_64>(bytes, 0);
  const std::uint64_t end = sizeof header + header.sizeofcmds;
  std::uint64_t size = end;
  for (std::uint64_t at = sizeof header; at < std::min<std::uint64_t>(end, bytes.size());) {
    const auto command = header_at<segment_command_64>(bytes, at);
    if (command.cmd == LC_SEGMENT_64) size = std::max(size, command.fileoff + command.filesize);
    at += std::max<std::uint64_t>(command.cmdsize, sizeof(load_command));
  }
  return size;
}

}  // namespace odh::plugin_host
