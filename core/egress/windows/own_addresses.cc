#include "base/socket_calls.h"
// This needs Winsock's declarations first.
#include <iphlpapi.h>

#include <vector>

#include "base/error.h"
#include "egress/system_network.h"

namespace odh::egress {

Addresses own_addresses() {
  constexpr ULONG kUnicastOnly = GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST |
                                 GAA_FLAG_SKIP_DNS_SERVER | GAA_FLAG_SKIP_FRIENDLY_NAME;
  std::vector<IP_ADAPTER_ADDRESSES> room;
  ULONG size = 16 << 10, result = ERROR_BUFFER_OVERFLOW;
  while (result == ERROR_BUFFER_OVERFLOW) {
    room.resize(size / sizeof room[0] + 1);
    result = ::GetAdaptersAddresses(AF_UNSPEC, kUnicastOnly, nullptr, room.data(), &size);
  }
  if (result != NO_ERROR) {
    throw Error("cannot list this host's addresses: Windows error " + std::to_string(result));
  }
  Addresses addresses;
  for (const IP_ADAPTER_ADDRESSES* adapter = room.data(); adapter; adapter = adapter->Next) {
    for (const auto* item = adapter->FirstUnicastAddress; item; item = item->Next) {
      append(addresses, item->Address.lpSockaddr);
    }
  }
  return addresses;
}

}  // namespace odh::egress
