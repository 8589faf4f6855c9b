#include "inside/connections.h"

#include <netdb.h>
#include <nss.h>

#include <cerrno>
#include <cstring>

#include "base/socket.h"
#include "inside/messages.h"

// getaddrinfo, under a name for which the linker does not warn that it may load libraries.
extern "C" decltype(getaddrinfo) odh_getaddrinfo;

namespace odh::inside {
namespace {

constexpr int kConnectMs = 10'000, kIdleSeconds = 60;

std::vector<Endpoint> resolve(const Dial& dial) {
  if (dial.host.empty())
    return {Endpoint::loopback_v4(dial.port), Endpoint::loopback_v6(dial.port)};
  // These two are built in. Any other source would be a library of the image's.
  [[maybe_unused]] static const int configured = ::__nss_configure_lookup("hosts", "files dns");
  const addrinfo hints{
      .ai_flags = AI_V4MAPPED | AI_ALL, .ai_family = AF_INET6, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int code = odh_getaddrinfo(dial.host.c_str(), nullptr, &hints, &first); code != 0) {
    throw Error("the container cannot find " + dial.host + ": " + ::gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);
  std::vector<Endpoint> found;
  for (const addrinfo* it = first; it != nullptr; it = it->ai_next) {
    Endpoint& endpoint = found.emplace_back(Endpoint{.port = dial.port});
    std::memcpy(endpoint.address.data(),
                &reinterpret_cast<const sockaddr_in6*>(it->ai_addr)->sin6_addr,
                endpoint.address.size());
  }
  return found;
}

Fd connect(const Dial& dial) {
  std::string problem;
  for (const Endpoint& endpoint : resolve(dial)) {
    try {
      return connect_tcp(endpoint, kConnectMs);
    } catch (const SystemError& error) {
      if (problem.empty()) problem = error.what();
    }
  }
  throw Error("in the container, " + problem);
}

}  // namespace

void Connections::listen(const Channel& channel, std::uint16_t port) {
  const auto listeners = std::make_shared<Listeners>();
  listeners->push_back(listen_tcp(Endpoint::loopback_v4(port)));
  try {
    listeners->push_back(listen_tcp(Endpoint::loopback_v6(port)));
  } catch (const SystemError& error) {
    if (error.code() == EADDRINUSE) throw;
  }
  {
    const std::lock_guard lock(mutex_);
    listeners_[port] = listeners;
  }
  channel.send(Outcome{});
  channel.receive();
}

Fd Connections::answer(const Channel& channel, std::uint16_t port) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Listeners> listeners = listeners_[port].lock();
  lock.unlock();
  if (!listeners) throw Error("the container no longer listens on port " + std::to_string(port));
  std::vector<int> watched = numbers_of(*listeners);
  watched.insert(watched.begin(), channel.fd());
  while ((wait_any_readable(watched, -1) & 1) == 0) {
    for (const Fd& listener : *listeners) {
      if (Fd socket = accept_tcp(listener.get())) return socket;
      if (errno == EMFILE || errno == ENFILE) throw_errno("cannot accept a connection");
    }
  }
  return {};
}

Fd Connections::serve(const Channel& channel, const Message& request) try {
  Fd socket;
  if (request.is<Listen>()) listen(channel, request.as<Listen>().port);
  if (request.is<Dial>()) socket = connect(request.as<Dial>());
  if (request.is<Answer>()) socket = answer(channel, request.as<Answer>().port);
  if (socket) keep_responsive(socket.get(), kIdleSeconds);
  return socket;
} catch (const Error& error) {
  channel.send(Outcome{error.what()});
  return {};
}

}  // namespace odh::inside
