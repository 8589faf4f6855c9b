#include "base/listening.h"

#include <algorithm>

#include "base/portable/tcp_table.h"

namespace odh {

bool is_listening(std::uint16_t port) {
  return std::ranges::any_of(
      tcp_table(), [&](const TcpEntry& it) { return it.listens && it.local_port == port; });
}

}  // namespace odh
