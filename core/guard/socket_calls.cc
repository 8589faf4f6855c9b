#include "guard/socket_calls.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>

#include "base/listening.h"
#include "base/path.h"
#include "guard/file_calls.h"
#include "guard/turn.h"

namespace odh::guard {
namespace {

constexpr std::size_t kPathOffset = offsetof(sockaddr_un, sun_path);

std::string copy_address(const Call& call, std::uint64_t address, int size) {
  if (size < 0 || size > int{sizeof(sockaddr_storage)}) throw Errno{EINVAL};
  return call.read(address, size);
}

template <class Address>
Address as(const std::string& bytes) {
  Address address{};
  std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
  return address;
}

const sockaddr* raw(const std::string& bytes) {
  return reinterpret_cast<const sockaddr*>(bytes.data());
}

/// The path in a Unix address; empty for an abstract one and for other families.
std::string socket_path(const std::string& address) {
  if (address.size() <= kPathOffset || as<sockaddr>(address).sa_family != AF_UNIX) return {};
  if (address.size() > sizeof(sockaddr_un)) throw Errno{EINVAL};
  return address.c_str() + kPathOffset;
}

std::string unix_address(const std::string& path) {
  const sa_family_t family = AF_UNIX;
  return std::string(reinterpret_cast<const char*>(&family), sizeof family) + path;
}

/// Tells the server of a connection that is bound to fail because it does not use the proxy.
void note_direct_connection(Context& context, const std::string& bytes) {
  const int family = as<sockaddr>(bytes).sa_family;
  if (family != AF_INET && family != AF_INET6) return;
  context.used_network = true;
  const auto v4 = as<sockaddr_in>(bytes);
  const auto v6 = as<sockaddr_in6>(bytes);
  const std::uint16_t port = ntohs(v4.sin_port);
  if (port == 0 || port == context.spec.proxy_port) return;
  char text[INET6_ADDRSTRLEN];
  ::inet_ntop(family, family == AF_INET ? static_cast<const void*>(&v4.sin_addr) : &v6.sin6_addr,
              text, sizeof text);
  std::string address = text;
  if (address.starts_with("::ffff:")) address.erase(0, 7);
  const bool loopback =
      address.starts_with("127.") || address == "0.0.0.0" || address == "::1" || address == "::";
  if (!loopback || !is_listening(port)) context.reporter.dialled({address, port, loopback});
}

}  // namespace

Destination destination(Context& context, const Call& call, std::uint64_t address, int size) {
  std::string bytes = copy_address(call, address, size);
  const std::string path = socket_path(bytes);
  if (path.empty()) return {std::move(bytes)};
  Place place = context.lookup.target(AT_FDCWD, path);
  if (!place.exists()) throw Errno{ENOENT};
  if (!S_ISSOCK(place.info.st_mode)) throw Errno{ECONNREFUSED};
  context.warden.may_read(place);
  Fd file = place.object ? std::move(place.object)
                         : open_without_links(place.folder.get(), place.name, O_PATH);
  const auto covers = [&](const std::string& allowed) { return is_within(place.path, allowed); };
  if (!context.sockets.holds(or_fail(file.get())) &&
      std::ranges::none_of(context.spec.unix_sockets, covers)) {
    context.reporter.denied(
        {"socket", place.path, "the host's sockets are out of reach (default)",
         "Add " + place.path + " to sandbox.allow_unix_sockets in odh's config."});
    throw Errno{EACCES};
  }
  return {unix_address(path_through(file.get())), std::move(file)};
}

Reply bind_socket(Context& context, const Call& call) {
  std::string address = copy_address(call, call.arg(1), call.int_arg(2));
  const std::string path = socket_path(address);
  if (path.empty()) return Reply::proceed();
  const Fd socket = context.caller.borrow(call.int_arg(0));
  const Turn turn(context.lock.get(), Turn::alone);
  const Place place = place_for_new(context, {AT_FDCWD, path}, false);
  if (place.exists()) throw Errno{EADDRINUSE};
  context.warden.may_create(place, FileType::other);
  context.caller.adopt_umask();

  // The socket remembers its address as spelt, so keep the spelling if it leads to the same place.
  or_fail(::fchdir(context.caller.handle_on(AT_FDCWD).get()));
  if (stamp_of(join_path(parent_of(path), ".")) != stamp_of(path_through(place.folder.get()))) {
    or_fail(::fchdir(place.folder.get()));
    address = unix_address(place.name);
  }
  or_fail(::bind(socket.get(), raw(address), address.size()));
  context.sockets.record(open_without_links(place.folder.get(), place.name, O_PATH).get());
  return {};
}

Reply connect_socket(Context& context, const Call& call) {
  auto to = std::make_shared<Destination>(destination(context, call, call.arg(1), call.int_arg(2)));
  note_direct_connection(context, to->address);
  // Landlock would refuse a socket from another run of the scope, or one that the host made anew.
  const bool needs_guard =
      to->socket_file && (context.spec.scoped || !context.sockets.holds(to->socket_file.get()));
  if (context.features.landlock_sockets() && !needs_guard) return Reply::proceed();

  auto socket = std::make_shared<Fd>(context.caller.borrow(call.int_arg(0)));
  // Even if the socket does not block now: the command can change that at any moment.
  return Reply::after_waiting([socket, to] {
    return Reply::of(::connect(socket->get(), raw(to->address), to->address.size()));
  });
}

}  // namespace odh::guard
