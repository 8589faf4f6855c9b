#include "egress/poller.h"

#include <algorithm>
#include <cerrno>
#include <unordered_map>
#include <vector>

#include "base/clock.h"
#include "base/socket.h"

// Each turn polls for what somebody waits for. That does not show the failure of a socket which
// nobody reads or writes, so those are checked every so often.
namespace odh::egress {
namespace {

constexpr int kCheckMs = 250;

bool has_failed(int socket) {
  const std::ptrdiff_t peeked = peek_byte(socket);
  // A reset that follows the end of the stream shows only to a writer.
  if (peeked == 0) return send_some(socket, "") < 0 && errno == ECONNRESET;
  return peeked < 0 && errno != EAGAIN;
}

}  // namespace

const bool Poller::kSeesNewWaiters = false;

struct Poller::State {
  int bell = -1;
  std::unordered_map<int, Watch*> watches;
  std::vector<Polled> polled;  ///< The bell is first.
  bool failures_matter = false;
  std::int64_t checked_at = 0;
};

Poller::Poller(const Bell& bell) : state_(std::make_unique<State>()) {
  state_->bell = bell.fd();
}

Poller::~Poller() = default;

void Poller::watch(int socket, Watch& watch) {
  state_->watches[socket] = &watch;
}

void Poller::forget(int socket) {
  state_->watches.erase(socket);
}

void Poller::prepare() {
  state_->polled = {{state_->bell}};
  state_->failures_matter = false;
  for (const auto& [socket, watch] : state_->watches) {
    const Polled wanted{socket, !watch->readable.empty(), !watch->writable.empty()};
    if (wanted.wants_read || wanted.wants_write) state_->polled.push_back(wanted);
    if (!watch->failed.empty()) state_->failures_matter = true;
  }
}

void Poller::wait(int timeout_ms) {
  if (state_->failures_matter && (timeout_ms < 0 || timeout_ms > kCheckMs)) timeout_ms = kCheckMs;
  poll_sockets(state_->polled, timeout_ms);
}

bool Poller::deliver(WaitQueue& ready) {
  const bool check_is_due = steady_ms() - state_->checked_at >= kCheckMs;
  const auto check_for_failure = [&](int socket, Watch& watch) {
    if (!watch.failed.empty() && has_failed(socket)) watch.failed.move_to(ready);
  };
  for (const Polled& polled : state_->polled) {
    const auto found = state_->watches.find(polled.socket);
    if (found == state_->watches.end()) continue;
    if (polled.readable) found->second->readable.move_to(ready);
    if (polled.writable) found->second->writable.move_to(ready);
    // A read would use the error up.
    if (polled.readable) check_for_failure(polled.socket, *found->second);
  }
  if (check_is_due) {
    for (const auto& [socket, watch] : state_->watches) check_for_failure(socket, *watch);
    state_->checked_at = steady_ms();
  }
  return state_->polled.front().readable;
}

}  // namespace odh::egress
