#include "inside/mux.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/exec.h"
#include "base/socket.h"

namespace odh::inside {

// NOLINTNEXTLINE(performance-enum-size)
enum class Mux::Type : std::uint32_t { open = 1, data, credit, close, end };

struct Mux::Header {
  std::uint32_t id;
  Type type;
  std::uint32_t size;  ///< Of the data that follows, or of the credit.
};

namespace {

/// Streams are not read while this much waits to be sent, so only a peer's demands can add more.
constexpr std::size_t kBacklog = 1 << 20;

void require(bool holds) {
  if (!holds) throw Error("the link to the container carries something that is not odh's");
}

bool would_wait() {
  return errno == EAGAIN || errno == EINTR;
}

}  // namespace

Mux::Mux(Side side, Fd in, Fd out, Accept accept)
    : side_(side),
      in_(std::move(in)),
      out_(std::move(out)),
      accept_(std::move(accept)),
      next_id_(side == Side::host ? 0 : 1) {
  set_nonblocking(in_.get());
  set_nonblocking(out_.get());
}

void Mux::attach(Fd socket) {
  const std::lock_guard lock(mutex_);
  if (!over_) attached_.push_back(std::move(socket));
  bell_.ring();
}

void Mux::hand_over(std::uint32_t id, Fd peer, Fd socket, std::string last_words) {
  const std::lock_guard lock(mutex_);
  if (!over_)
    successors_.push_back({id, std::move(peer), std::move(socket), std::move(last_words)});
  bell_.ring();
}

void Mux::adopt_attached() {
  bell_.clear();
  const std::lock_guard lock(mutex_);
  for (Fd& socket : std::exchange(attached_, {})) {
    if (streams_.size() >= kMostStreams) break;
    set_nonblocking(socket.get());
    streams_[next_id_] = {std::move(socket)};
    send(next_id_, Type::open, 0);
    next_id_ += 2;
  }
  for (auto& [id, peer, socket, last_words] : std::exchange(successors_, {})) {
    const auto found = streams_.find(id);
    if (found == streams_.end()) continue;
    Stream& stream = found->second;
    collect(id, stream);
    stream.credit -= last_words.size();
    send(id, Type::data, last_words.size(), last_words);
    stream.socket = std::move(socket);
  }
}

void Mux::send(std::uint32_t id, Type type, std::size_t size, std::string_view bytes) {
  const Header header{id, type, static_cast<std::uint32_t>(size)};
  unsent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
  require(unsent_.size() < 4 * kBacklog);
}

void Mux::handle(const Header& header, std::string_view bytes) {
  const auto found = streams_.find(header.id);
  if (header.type == Type::open) {
    require(found == streams_.end() && header.id % 2 != next_id_ % 2);
    Fd socket = streams_.size() < kMostStreams ? accept_(header.id) : Fd();
    if (!socket) return send(header.id, Type::close, 0);
    set_nonblocking(socket.get());
    streams_[header.id] = {std::move(socket)};
    return;
  }
  require(header.type > Type::open && header.type <= Type::end);
  if (found == streams_.end()) return;  // It was closed here while this was on its way.
  Stream& stream = found->second;
  stream.unwritten += bytes;
  stream.credit += header.type == Type::credit ? header.size : 0;
  stream.ended |= header.type == Type::end;
  stream.closed |= header.type == Type::close;
  require(stream.unwritten.size() <= kWindow && stream.credit <= kWindow);
}

bool Mux::receive() {
  char buffer[kLargestFrame];
  const ssize_t count = ::read(in_.get(), buffer, sizeof buffer);
  if (count <= 0) return count < 0 && would_wait();
  received_.append(buffer, count);
  std::string_view rest = received_;
  for (Header header{}; rest.size() >= sizeof header;) {
    std::memcpy(&header, rest.data(), sizeof header);
    const std::size_t size = header.type == Type::data ? header.size : 0;
    require(size <= kLargestFrame);
    if (rest.size() < sizeof header + size) break;
    handle(header, rest.substr(sizeof header, size));
    rest.remove_prefix(sizeof header + size);
  }
  received_.erase(0, received_.size() - rest.size());
  return true;
}

void Mux::deliver(std::uint32_t id, Stream& stream) {
  if (!stream.unwritten.empty()) {
    std::ptrdiff_t count = send_some(stream.socket.get(), stream.unwritten);
    // Whoever has gone may have left something to be read.
    if (count < 0) count = would_wait() ? 0 : std::ssize(stream.unwritten);
    stream.unwritten.erase(0, count);
    stream.owed += count;
    if (stream.owed >= kWindow / 4) send(id, Type::credit, std::exchange(stream.owed, 0));
  }
  if (stream.ended && stream.unwritten.empty() && !std::exchange(stream.shut, true)) {
    end_sending(stream.socket.get());
  }
}

bool Mux::may_collect(const Stream& stream) const {
  return stream.credit > 0 && !stream.drained && !stream.closed && unsent_.size() < kBacklog;
}

bool Mux::ends_on_hang_up(const Stream& stream) const {
  return stream.drained || (side_ == Side::host && stream.credit == 0 && !stream.shut);
}

bool Mux::collect(std::uint32_t id, Stream& stream) {
  char buffer[kLargestFrame];
  const std::ptrdiff_t count =
      receive_some(stream.socket.get(), {buffer, std::min(sizeof buffer, stream.credit)});
  if (count < 0) return would_wait();
  stream.drained = count == 0;
  stream.credit -= count;
  send(id, stream.drained ? Type::end : Type::data, count, {buffer, buffer + count});
  return true;
}

bool Mux::pump(std::uint32_t id, Stream& stream, int events) {
  deliver(id, stream);
  if (stream.closed) return !stream.unwritten.empty() && (stream.drained || side_ == Side::host);
  const bool broken = (events & ~POLLOUT) != 0 && may_collect(stream) && !collect(id, stream);
  if (!broken && !(ends_on_hang_up(stream) && (events & (POLLHUP | POLLERR)) != 0)) return true;
  send(id, Type::close, 0);
  return false;
}

bool Mux::turn() {
  std::vector<pollfd> polled = {
      {bell_.fd(), POLLIN}, {in_.get(), POLLIN}, {unsent_.empty() ? -1 : out_.get(), POLLOUT}};
  std::vector<std::uint32_t> ids;
  for (const auto& [id, stream] : streams_) {
    const int events =
        (may_collect(stream) ? POLLIN : 0) | (stream.unwritten.empty() ? 0 : POLLOUT);
    // With no events, poll still tells of a hang-up.
    polled.push_back({events != 0 || ends_on_hang_up(stream) ? stream.socket.get() : -1,
                      static_cast<short>(events)});
    ids.push_back(id);
  }
  ::poll(polled.data(), polled.size(), -1);
  if (polled[1].revents != 0 && !receive()) return false;
  const pollfd* answer = polled.data() + 3;
  for (const std::uint32_t id : ids) {
    if (!pump(id, streams_.at(id), answer++->revents)) streams_.erase(id);
  }
  if (polled[0].revents != 0) adopt_attached();
  std::erase_if(streams_, [](auto& it) { return it.second.closed && it.second.unwritten.empty(); });
  if (unsent_.empty()) return true;
  const ssize_t count = ::write(out_.get(), unsent_.data(), unsent_.size());
  if (count > 0) unsent_.erase(0, count);
  return count >= 0 || would_wait();
}

void Mux::run(const std::stop_token& stop) {
  const sigset_t broken_pipe = only_signal(SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  const std::stop_callback wake(stop, [this] { bell_.ring(); });
  const std::shared_ptr<void> closer(nullptr, [this](void*) {
    const std::lock_guard lock(mutex_);
    over_ = true;
    attached_.clear();
    successors_.clear();
    streams_.clear();
    in_.reset();
    out_.reset();
  });
  while (!stop.stop_requested() && turn()) {
  }
}

}  // namespace odh::inside
