#include "egress/system_network.h"

#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/socket_calls.h"

namespace odh::egress {

void append(Addresses& addresses, const sockaddr* address) {
  if (address && address->sa_family == AF_INET) {
    addresses.push_back(Address::from_v4(&reinterpret_cast<const sockaddr_in*>(address)->sin_addr));
  } else if (address && address->sa_family == AF_INET6) {
    std::memcpy(addresses.emplace_back().bytes.data(),
                &reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr, sizeof(in6_addr));
  }
}

Addresses look_up(const std::string& name) {
  sockets::start();
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int code = ::getaddrinfo(name.c_str(), nullptr, &hints, &first)) {
    throw Error("cannot resolve " + name + ": " + ::gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);
  Addresses addresses;
  for (const addrinfo* item = first; item; item = item->ai_next) append(addresses, item->ai_addr);
  return addresses;
}

}  // namespace odh::egress
