#include "access/peer.h"

#include <unistd.h>

#include <cstdio>
#include <string>

#include "base/files.h"

namespace odh::access {

bool peer_is_same_user(std::uint16_t peer_port, std::uint16_t server_port) {
  constexpr std::size_t kLargestTable = 64 << 20;
  constexpr std::size_t kLocal = 1, kRemote = 2, kUid = 7, kInode = 9;
  const auto has_port = [](std::string_view address, std::uint16_t port) {
    char suffix[8];
    std::snprintf(suffix, sizeof suffix, ":%04X", port);
    return address.ends_with(suffix);
  };
  bool found = false;
  for (const char* path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    const std::string table = read_file(path, kLargestTable).value_or("");
    for (const std::string_view line : split(table, '\n')) {
      const auto columns = split(line, ' ');
      // A socket with no inode is closed, and belongs to nobody.
      if (columns.size() <= kInode || columns[kInode] == "0") continue;
      if (!has_port(columns[kLocal], peer_port) || !has_port(columns[kRemote], server_port))
        continue;
      if (columns[kUid] != std::to_string(::geteuid())) return false;
      found = true;
    }
  }
  return found;
}

}  // namespace odh::access
