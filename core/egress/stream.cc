#include "egress/stream.h"

#include <cerrno>

#include "base/socket.h"
#include "egress/failure.h"

namespace odh::egress {
namespace {

constexpr int kLingerMs = 2000;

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
    if (errno != EAGAIN) throw_broken();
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
    if (count < 0 && errno != EAGAIN) throw_broken();
    if (count < 0) {
      co_await writable.wait();
    } else {
      rest.remove_prefix(count);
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

void Stream::throw_broken() {
  loop_.wake(failed);
  throw_errno("the connection broke");
}

Task<> Stream::linger() {
  end_writing();
  Task<> discarding = discard_input(*this);
  co_await loop_.allow(kLingerMs, discarding);
}

Task<> while_connected(Stream& client, Task<> task) {
  Task<> running = std::move(task);  // A local, so that it is cancelled on return.
  Task<> broken = woken(client.failed);
  co_await Either(running, broken);
  // What the client sent before it went may still be on its way.
  co_await client.loop().allow(kLingerMs, running);
  if (running.done()) running.await_resume();
}

}  // namespace odh::egress
