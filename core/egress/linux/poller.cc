#include "egress/poller.h"

#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

#include "base/error.h"

namespace odh::egress {

const bool Poller::kSeesNewWaiters = true;

struct Poller::State {
  void add(int fd, std::uint32_t wanted) const {
    epoll_event event{wanted, {.fd = fd}};
    check(::epoll_ctl(epoll.get(), EPOLL_CTL_ADD, fd, &event), "cannot watch a socket");
  }

  int bell = -1;
  Fd epoll{check(::epoll_create1(EPOLL_CLOEXEC), "cannot start the network proxy")};
  std::unordered_map<int, Watch*> watches;
  std::array<epoll_event, 256> events{};
  int count = 0;
};

Poller::Poller(const Bell& bell) : state_(std::make_unique<State>()) {
  state_->bell = bell.fd();
  state_->add(bell.fd(), EPOLLIN);
}

Poller::~Poller() = default;

void Poller::watch(int socket, Watch& watch) {
  state_->add(socket, EPOLLIN | EPOLLOUT | EPOLLET);
  state_->watches[socket] = &watch;
}

void Poller::forget(int socket) {
  ::epoll_ctl(state_->epoll.get(), EPOLL_CTL_DEL, socket, nullptr);
  state_->watches.erase(socket);
}

void Poller::prepare() {}

void Poller::wait(int timeout_ms) {
  auto& events = state_->events;
  state_->count = ::epoll_wait(state_->epoll.get(), events.data(), events.size(), timeout_ms);
}

bool Poller::deliver(WaitQueue& ready) {
  bool rang = false;
  for (const epoll_event& event : std::span(state_->events.data(), std::max(state_->count, 0))) {
    rang = rang || event.data.fd == state_->bell;
    const auto found = state_->watches.find(int{event.data.fd});
    if (found == state_->watches.end()) continue;
    if (event.events & ~EPOLLOUT) found->second->readable.move_to(ready);
    if (event.events & ~EPOLLIN) found->second->writable.move_to(ready);
    if (event.events & EPOLLERR) found->second->failed.move_to(ready);
  }
  return rang;
}

}  // namespace odh::egress
