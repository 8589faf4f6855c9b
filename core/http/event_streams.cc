#include "http/event_streams.h"

#include <cerrno>

#include "base/clock.h"
#include "base/socket.h"

namespace odh::http {
namespace {

constexpr int kHeartbeatMs = 15'000;

/// A client has nothing to say on a stream. One that speaks is treated as one that has gone.
bool is_listening(const Fd& socket) {
  return peek_byte(socket.get()) < 0 && errno == EAGAIN;
}

/// Sends what the socket takes now. False once the other end has gone.
bool send_backlog(const Fd& socket, std::string& backlog) {
  if (backlog.empty()) return true;
  const std::ptrdiff_t sent = send_some(socket.get(), backlog);
  if (sent > 0) backlog.erase(0, sent);
  return sent > 0 || errno == EAGAIN;
}

}  // namespace

EventStreams::EventStreams(std::function<void()> tick)
    : tick_(std::move(tick)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

EventStreams::~EventStreams() {
  thread_.request_stop();
  bell_.ring();
}

void EventStreams::add(Fd socket, const std::string& head, std::string tag) {
  const std::lock_guard lock(mutex_);
  streams_.push_back({std::move(socket), std::move(tag), head + ": connected\n\n"});
  bell_.ring();
}

void EventStreams::broadcast(std::string_view topic, const Json& data) {
  enqueue("event: " + std::string(topic) + "\ndata: " + data.dump() + "\n\n");
}

void EventStreams::close_all_but(std::string_view tag) {
  const std::lock_guard lock(mutex_);
  std::erase_if(streams_, [&](const Stream& stream) { return stream.tag != tag; });
}

std::size_t EventStreams::size() const {
  const std::lock_guard lock(mutex_);
  return streams_.size();
}

void EventStreams::run(const std::stop_token& stop) {
  std::int64_t last_heartbeat = steady_ms();
  for (bool active = false; !stop.stop_requested();) {
    try {
      wait(active ? kTickMs : -1);
      if (stop.stop_requested()) return;
      active = size() > 0;
      tick_();
      if (steady_ms() - last_heartbeat > kHeartbeatMs) {
        enqueue(":\n\n");
        last_heartbeat = steady_ms();
      }
      flush();
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      streams_.clear();
    }
  }
}

void EventStreams::wait(int timeout_ms) {
  std::vector<Polled> watched = {{bell_.fd()}};
  {
    const std::lock_guard lock(mutex_);
    for (const Stream& stream : streams_) {
      watched.push_back({stream.socket.get(), true, !stream.backlog.empty()});
    }
  }
  poll_sockets(watched, timeout_ms);
  bell_.clear();
}

void EventStreams::enqueue(std::string_view text) {
  const std::lock_guard lock(mutex_);
  std::erase_if(streams_,
                [](const Stream& stream) { return stream.backlog.size() > kMaxBacklogBytes; });
  for (Stream& stream : streams_) stream.backlog += text;
  bell_.ring();
}

void EventStreams::flush() {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) {
    if (!is_listening(stream.socket) || !send_backlog(stream.socket, stream.backlog))
      stream.socket.reset();
  }
  std::erase_if(streams_, [](const Stream& stream) { return !stream.socket; });
}

}  // namespace odh::http
