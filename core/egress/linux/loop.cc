#include "egress/loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <span>

#include "base/clock.h"
#include "base/error.h"

namespace odh::egress {
namespace {

constexpr std::string_view kCannotStart = "cannot start the network proxy";

void add(int poller, int fd, std::uint32_t events) {
  epoll_event event{events, {.fd = fd}};
  check(::epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event), "cannot watch a socket");
}

}  // namespace

Mailbox::Mailbox() : bell_(check(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), kCannotStart)) {}

void Mailbox::post(std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  if (!bell_) return;
  work_.push_back(std::move(work));
  ring();
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  bell_.reset();
  work_.clear();
}

void Mailbox::ring() const {
  ::eventfd_write(bell_.get(), 1);
}

std::vector<std::function<void()>> Mailbox::collect() {
  const std::lock_guard lock(mutex_);
  eventfd_t rings = 0;
  ::eventfd_read(bell_.get(), &rings);
  return std::exchange(work_, {});
}

Loop::Loop() : poller_(check(::epoll_create1(EPOLL_CLOEXEC), kCannotStart)) {
  add(poller_.get(), mailbox_->bell_.get(), EPOLLIN);
  thread_ = std::thread([this] { run(); });
}

void Loop::stop() {
  if (!thread_.joinable()) return;
  mailbox_->post([this] { stopping_ = true; });
  thread_.join();
  mailbox_->close();
}

// A busy loop would retake a plain mutex before a waiting thread had woken up.
std::unique_lock<std::mutex> Loop::lock() {
  const std::lock_guard next_in_line(turnstile_);
  return std::unique_lock(mutex_);
}

void Loop::enter(const std::function<void()>& work) {
  const auto held = lock();
  work();
  if (!ready_.empty()) mailbox_->ring();
}

void Loop::watch(int fd, Watch& watch) {
  add(poller_.get(), fd, EPOLLIN | EPOLLOUT | EPOLLET);
  watches_[fd] = &watch;
}

void Loop::forget(int fd) {
  ::epoll_ctl(poller_.get(), EPOLL_CTL_DEL, fd, nullptr);
  watches_.erase(fd);
}

Task<> Loop::sleep(int ms) {
  WaitQueue due;
  const auto withdraw = [this, timer = timers_.emplace(steady_ms() + ms, &due)](WaitQueue*) {
    timers_.erase(timer);
  };
  const std::unique_ptr<WaitQueue, decltype(withdraw)> on_exit(&due, withdraw);
  co_await due.wait();
}

int Loop::idle_ms() const {
  if (!ready_.empty()) return 0;
  if (timers_.empty()) return -1;
  return static_cast<int>(std::max<std::int64_t>(0, timers_.begin()->first - steady_ms()));
}

void Loop::run() {
  // Signals belong to other threads, and splice has no flag to suppress SIGPIPE.
  sigset_t all;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);

  std::array<epoll_event, 256> events{};
  for (int timeout = -1; !stopping_;) {
    const int count = ::epoll_wait(poller_.get(), events.data(), events.size(), timeout);
    const auto held = lock();
    for (const epoll_event& event : std::span(events.data(), std::max(count, 0))) {
      if (event.data.fd == mailbox_->bell_.get()) {
        for (const auto& work : mailbox_->collect()) work();
      } else if (const auto found = watches_.find(int{event.data.fd}); found != watches_.end()) {
        if (event.events & ~EPOLLOUT) wake(found->second->readable);
        if (event.events & ~EPOLLIN) wake(found->second->writable);
        if (event.events & EPOLLERR) wake(found->second->failed);
      }
    }
    const auto not_due = timers_.upper_bound(steady_ms());
    for (auto timer = timers_.begin(); timer != not_due; ++timer) wake(*timer->second);

    WaitQueue turn;
    ready_.move_to(turn);
    turn.resume_all();
    timeout = idle_ms();
  }
}

}  // namespace odh::egress
