#include "egress/stream.h"

#include <cerrno>

#include "base/socket.h"
#include "egress/failure.h"
#include "egress/system_extras.h"

namespace odh::egress {
namespace {

constexpr int kHeadStartMs = 250;
constexpr int kLingerMs = 2000;
constexpr int kAcceptPauseMs = 100;
constexpr int kKeepAliveSeconds = 60;

/// Appends what has arrived. Not a coroutine, to keep the scratch space out of every frame.
std::ptrdiff_t receive(int socket, std::string& buffer) {
  char scratch[65536];
  const std::ptrdiff_t count = receive_some(socket, scratch);
  if (count > 0) buffer.append(scratch, count);
  return count;
}

Task<> discard_input(Stream& stream) {
  for (bool open = true; open; stream.take(SIZE_MAX)) open = co_await stream.fill();
}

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

Stream::Stream(Loop& loop, Fd socket, std::string received)
    : loop_(loop), socket_(std::move(socket)), buffer_(std::move(received)) {
  set_nonblocking(fd());
  loop_.watch(fd(), *this);
}

std::string Stream::take(std::size_t size) {
  std::string bytes(buffered().substr(0, size));
  used_ += bytes.size();
  return bytes;
}

Task<bool> Stream::fill() {
  co_await loop_.yield();
  buffer_.erase(0, std::exchange(used_, 0));
  for (;;) {
    const std::ptrdiff_t count = receive(fd(), buffer_);
    if (count >= 0) co_return count > 0;
    if (errno != EAGAIN) throw_errno("the connection broke");
    co_await readable.wait();
  }
}

Task<> Stream::fill_or_throw() {
  const bool open = co_await fill();
  if (!open) throw Error("the connection ended too early");
}

Task<std::string> Stream::read(std::size_t size) {
  while (buffered().size() < size) co_await fill_or_throw();
  co_return take(size);
}

Task<std::string> Stream::read_through(std::string_view end, std::size_t limit) {
  for (std::size_t searched = 0;;) {
    const std::size_t found = buffered().substr(0, limit).find(end, searched);
    if (found != std::string_view::npos) co_return take(found + end.size());
    if (buffered().size() >= limit) {
      throw Failure(Failure::Kind::too_large,
                    "the headers are longer than the limit of " + std::to_string(limit) + " bytes");
    }
    searched = buffered().size() - std::min(buffered().size(), end.size());
    co_await fill_or_throw();
  }
}

bool Stream::is_quiet() const {
  return buffered().empty() && peek_byte(fd()) < 0 && errno == EAGAIN;
}

Task<> Stream::write(std::string bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::ptrdiff_t count = send_some(fd(), rest);
    if (count < 0 && errno == EAGAIN) {
      co_await writable.wait();
    } else {
      rest.remove_prefix(check(count, "the connection broke"));
    }
  }
}

void Stream::end_writing() const {
  end_sending(fd());
}

void Stream::say_last(std::string_view bytes) {
  send_some(fd(), bytes);
  end_writing();
  receive(fd(), buffer_);
}

Task<> Stream::linger() {
  end_writing();
  Task<> discarding = discard_input(*this);
  co_await loop_.allow(kLingerMs, discarding);
}

// Keep-alive probes free the connections whose other end vanished without a word.
StreamPtr tcp_stream(Loop& loop, Fd socket) {
  keep_responsive(socket.get(), kKeepAliveSeconds);
  return std::make_unique<Stream>(loop, std::move(socket));
}

Task<> while_connected(Stream& client, Task<> task) {
  Task<> running = std::move(task);  // A local, so that it is cancelled on return.
  Task<> broken = woken(client.failed);
  co_await Either(running, broken);
  // What the client sent before it went may still be on its way.
  co_await client.loop().allow(kLingerMs, running);
  if (running.done()) running.await_resume();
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
