#include "access/peer.h"

#include "base/portable/tcp_table.h"

namespace odh::access {

bool peer_is_same_user(std::uint16_t peer_port, std::uint16_t server_port) {
  bool found = false;
  for (const TcpEntry& entry : tcp_table()) {
    if (entry.local_port != peer_port || entry.remote_port != server_port) continue;
    if (!is_own_process(entry.process)) return false;
    found = true;
  }
  return found;
}

}  // namespace odh::access
