#include "http/event_streams.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "base/channel.h"
#include "base/clock.h"

namespace odh::http {
namespace {

constexpr int kHeartbeatMs = 15'000;

/// Discards input. False once the other end has gone.
bool drain(const Fd& socket) {
  char ignored[4096];
  const ssize_t size = ::recv(socket.get(), ignored, sizeof ignored, MSG_DONTWAIT);
  return size > 0 || (size < 0 && errno == EAGAIN);
}

/// Sends what the socket takes now. False once the other end has gone.
bool send_some(const Fd& socket, std::string& backlog) {
  if (backlog.empty()) return true;
  const ssize_t sent =
      ::send(socket.get(), backlog.data(), backlog.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0) backlog.erase(0, sent);
  return sent > 0 || errno == EAGAIN;
}

}  // namespace

EventStreams::EventStreams(std::function<void()> tick)
    : tick_(std::move(tick)),
      wake_(socket_pair()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

EventStreams::~EventStreams() {
  thread_.request_stop();
  wake();
}

void EventStreams::add(Fd socket, const std::string& head, std::string tag) {
  const std::lock_guard lock(mutex_);
  streams_.push_back({std::move(socket), std::move(tag), head + ": connected\n\n"});
  wake();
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
  std::vector<pollfd> watched = {{wake_.first.get(), POLLIN, 0}};
  {
    const std::lock_guard lock(mutex_);
    for (const Stream& stream : streams_) {
      const short events = stream.backlog.empty() ? POLLIN : POLLIN | POLLOUT;
      watched.push_back({stream.socket.get(), events, 0});
    }
  }
  ::poll(watched.data(), watched.size(), timeout_ms);
  drain(wake_.first);
}

void EventStreams::enqueue(std::string_view text) {
  const std::lock_guard lock(mutex_);
  std::erase_if(streams_,
                [](const Stream& stream) { return stream.backlog.size() > kMaxBacklogBytes; });
  for (Stream& stream : streams_) stream.backlog += text;
  wake();
}

void EventStreams::flush() {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) {
    if (!drain(stream.socket) || !send_some(stream.socket, stream.backlog)) stream.socket.reset();
  }
  std::erase_if(streams_, [](const Stream& stream) { return !stream.socket; });
}

void EventStreams::wake() const {
  ::send(wake_.second.get(), "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

}  // namespace odh::http
