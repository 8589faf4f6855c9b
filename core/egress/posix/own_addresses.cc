#include <ifaddrs.h>

#include <memory>

#include "base/error.h"
#include "egress/system_network.h"

namespace odh::egress {

Addresses own_addresses() {
  ifaddrs* first = nullptr;
  check(::getifaddrs(&first), "cannot list this host's addresses");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, ::freeifaddrs);
  Addresses addresses;
  for (const ifaddrs* item = first; item; item = item->ifa_next) append(addresses, item->ifa_addr);
  return addresses;
}

}  // namespace odh::egress
