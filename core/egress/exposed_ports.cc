#include "egress/exposed_ports.h"

#include <cerrno>

#include "base/socket.h"
#include "egress/system_extras.h"
#include "egress/tcp.h"
#include "http/loopback.h"

namespace odh::egress {
namespace {

constexpr std::size_t kMaxDialling = 128;
constexpr int kDialMs = 5000;

}  // namespace

Dialer::Dialer(Loop& loop, Fd socket, Adopt adopt_pair)
    : adopt(std::move(adopt_pair)),
      socket_(loop, std::move(socket)),
      receiving_(receive_replies()) {}

Future<Fd> Dialer::dial(std::uint16_t port) {
  Future<Fd> future(socket_.loop());
  if (!receiving_.done() && pending_.size() < kMaxDialling &&
      send_some(socket_.fd(), {reinterpret_cast<const char*>(&port), sizeof port}) > 0) {
    pending_.push_back(future);
  } else {
    future.set({});
  }
  return future;
}

Task<> Dialer::receive_replies() {
  for (;;) {
    Fd carried;
    const std::ptrdiff_t count = receive_descriptor(socket_.fd(), carried);
    if (count < 0 && errno == EAGAIN) {
      co_await socket_.readable.wait();
    } else if (count > 0 && !pending_.empty()) {
      pending_.front().set(std::move(carried));
      pending_.pop_front();
    } else {
      co_return fail_pending();
    }
  }
}

void Dialer::fail_pending() {
  for (const Future<Fd>& future : std::exchange(pending_, {})) future.set({});
}

void ExposedPorts::add(std::uint16_t port, const std::shared_ptr<Dialer>& dialer) {
  std::vector<Fd> listeners;
  if (!ports_.contains(port)) listeners = http::Loopback::listen(port).listeners;
  Port& shared = ports_[port];
  shared.dialers.push_front(dialer);
  for (Fd& listener : listeners) {
    shared.accepting.add(
        accept_all(loop_, std::move(listener), [this, port, &shared](StreamPtr outside) {
          if (shared.dialling.size() >= kMaxDialling) return;
          shared.dialling.add(hand_over(std::move(outside), port, shared.dialers));
        }));
  }
}

void ExposedPorts::prune() {
  for (auto& [number, port] : ports_) {
    port.dialers.remove_if([](const auto& dialer) { return dialer.expired(); });
  }
  std::erase_if(ports_, [](const auto& port) { return port.second.dialers.empty(); });
}

// Any of the runs that expose the port may be the one that listens on it.
Task<> ExposedPorts::hand_over(StreamPtr outside, std::uint16_t port,
                               std::list<std::weak_ptr<Dialer>> dialers) {
  StreamPtr client = std::move(outside);  // A local, so that it closes when we give up.
  for (const std::weak_ptr<Dialer>& dialer : dialers) {
    if (dialer.expired()) continue;
    const Future<Fd> future = dialer.lock()->dial(port);
    Task<Fd> reply = future.get();
    co_await loop_.allow(kDialMs, reply);
    Fd inside = reply.done() ? reply.await_resume() : Fd();
    if (inside && !dialer.expired()) {
      dialer.lock()->adopt(std::move(client), tcp_stream(loop_, std::move(inside)));
      break;
    }
  }
}

}  // namespace odh::egress
