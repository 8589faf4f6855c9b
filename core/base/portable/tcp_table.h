#pragma once

#include <cstdint>
#include <vector>

namespace odh {

struct TcpEntry {
  std::uint16_t local_port = 0, remote_port = 0;
  bool listens = false;
  std::uint32_t process = 0;
};

/// This host's open TCP sockets. On macOS, only those of processes that this user may inspect.
std::vector<TcpEntry> tcp_table();

/// Whether a process runs as this user. False if there is no telling.
bool is_own_process(std::uint32_t process);

}  // namespace odh
