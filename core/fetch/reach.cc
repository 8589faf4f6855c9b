#include "fetch/reach.h"

#include <algorithm>

namespace odh::fetch {

bool is_near(const egress::Address& address, const egress::Addresses& own) {
  static const egress::AddressRange kPrivate[] = {
      {"10.0.0.0", 8},    {"172.16.0.0", 12}, {"192.168.0.0", 16},
      {"100.64.0.0", 10}, {"fc00::", 7},      {"fec0::", 10},
  };
  return egress::is_this_host(address, own) || std::ranges::any_of(kPrivate, [&](auto& one) {
           return one.contains(address.unwrapped());
         });
}

std::string_view forbidden_kind(const egress::Address& address) {
  return egress::is_loopback(address) ? "" : egress::sensitive_kind(address, {});
}

}  // namespace odh::fetch
