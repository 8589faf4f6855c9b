#include "egress/tcp.h"

#include <cerrno>

#include "base/socket.h"
#include "egress/system_extras.h"

namespace odh::egress {
namespace {

constexpr int kHeadStartMs = 250;
constexpr int kAcceptPauseMs = 100;
constexpr int kKeepAliveSeconds = 60;

Task<StreamPtr> connect_one(Loop& loop, Address address, std::uint16_t port) {
  const Endpoint remote{address.bytes, port};
  StreamPtr stream = tcp_stream(loop, tcp_socket_for(remote));
  if (is_loopback(address)) stop_pacing(stream->fd());
  start_connecting(stream->fd(), remote);
  while (!finish_connecting(stream->fd(), remote, 0)) co_await stream->writable.wait();
  co_return stream;
}

/// False if the process is out of descriptors or memory.
bool accept_one(Stream& listener, const std::function<void(StreamPtr)>& handle, bool& drained) {
  Fd socket = accept_tcp(listener.fd());
  drained = !socket && errno == EAGAIN;
  if (!socket) return drained || errno == ECONNABORTED || errno == ECONNRESET;
  try {
    handle(tcp_stream(listener.loop(), std::move(socket)));
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

Task<> accept_from(StreamPtr listener, std::function<void(StreamPtr)> handle) {
  for (bool drained = true;;) {
    if (drained) {
      co_await listener->readable.wait();
    } else {
      co_await listener->loop().yield();
    }
    if (!accept_one(*listener, handle, drained)) co_await listener->loop().sleep(kAcceptPauseMs);
  }
}

}  // namespace

// Keep-alive probes free the connections whose other end vanished without a word.
StreamPtr tcp_stream(Loop& loop, Fd socket) {
  keep_responsive(socket.get(), kKeepAliveSeconds);
  return std::make_unique<Stream>(loop, std::move(socket));
}

Task<StreamPtr> connect_any(Loop& loop, std::span<const Address> addresses, std::uint16_t port) {
  Task<StreamPtr> first = connect_one(loop, addresses.front(), port);
  if (addresses.size() > 1) co_await loop.allow(kHeadStartMs, first);
  if (addresses.size() > 1 && !first.succeeded()) {
    Task<StreamPtr> rest = connect_any(loop, addresses.subspan(1), port);
    co_await Either(first, rest);
    if (!first.succeeded()) co_await rest.finished();
    if (rest.succeeded()) co_return rest.await_resume();
  }
  co_return co_await first;
}

Task<> accept_all(Loop& loop, Fd listener, std::function<void(StreamPtr)> handle) {
  stop_pacing(listener.get());  // Its connections inherit this.
  return accept_from(std::make_unique<Stream>(loop, std::move(listener)), std::move(handle));
}

}  // namespace odh::egress
