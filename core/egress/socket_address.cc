#include "egress/socket_address.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>

#include <cstring>
#include <memory>

#include "base/error.h"

namespace odh::egress {
namespace {

void append(Addresses& addresses, const sockaddr* address) {
  if (address && address->sa_family == AF_INET) {
    addresses.push_back(Address::from_v4(&reinterpret_cast<const sockaddr_in*>(address)->sin_addr));
  } else if (address && address->sa_family == AF_INET6) {
    std::memcpy(addresses.emplace_back().bytes.data(),
                &reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr, sizeof(in6_addr));
  }
}

}  // namespace

SocketAddress::SocketAddress(const Address& address, std::uint16_t port) {
  if (address.is_v4()) {
    sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&v4.sin_addr, &address.bytes[12], sizeof v4.sin_addr);
    std::memcpy(&storage_, &v4, sizeof v4);
  } else {
    sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(port)};
    std::memcpy(&v6.sin6_addr, address.bytes.data(), sizeof v6.sin6_addr);
    std::memcpy(&storage_, &v6, sizeof v6);
  }
}

socklen_t SocketAddress::size() const {
  return storage_.ss_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
}

Fd SocketAddress::new_socket() const {
  return Fd(
      check(::socket(storage_.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot create a socket"));
}

Fd listen_tcp(const Address& address, std::uint16_t port) {
  const SocketAddress local(address, port);
  Fd socket = local.new_socket();
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (::bind(socket.get(), local.get(), local.size()) < 0 ||
      ::listen(socket.get(), SOMAXCONN) < 0) {
    throw_errno("cannot listen on port " + std::to_string(port) + " of " + address.text());
  }
  return socket;
}

Addresses look_up(const std::string& name) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int code = ::getaddrinfo(name.c_str(), nullptr, &hints, &first)) {
    throw Error("cannot resolve " + name + ": " + ::gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, ::freeaddrinfo);
  Addresses addresses;
  for (const addrinfo* item = first; item; item = item->ai_next) append(addresses, item->ai_addr);
  return addresses;
}

Addresses own_addresses() {
  ifaddrs* first = nullptr;
  check(::getifaddrs(&first), "cannot list this host's addresses");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, ::freeifaddrs);
  Addresses addresses;
  for (const ifaddrs* item = first; item; item = item->ifa_next) append(addresses, item->ifa_addr);
  return addresses;
}

}  // namespace odh::egress
