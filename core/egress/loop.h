#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "egress/poller.h"
#include "egress/task.h"
#include "egress/wait_queue.h"

namespace odh::egress {

/// Carries work from any thread to the loop. It may outlive the loop; the work is then dropped.
class Mailbox {
 public:
  void post(std::function<void()> work);

 private:
  friend class Loop;
  void close();
  std::vector<std::function<void()>> collect();

  Bell bell_;
  std::mutex mutex_;
  bool closed_ = false;
  std::vector<std::function<void()>> work_;
};

/// A thread that runs coroutines. Other threads may only enter it, stop it and use its mailbox.
class Loop {
 public:
  Loop();
  ~Loop() { stop(); }
  void stop();

  /// Runs `work` on the calling thread while the loop stands still. No thread switch is needed,
  /// which keeps opening and closing a gate cheap.
  void enter(const std::function<void()>& work);
  /// The same, for work that starts tasks. All tasks of one `owner` share one slice of each turn,
  /// so a flood on many connections delays others no more than a flood on one.
  template <class Owner>
  void enter_for(const Owner& owner, const std::function<void()>& work) {
    const Party party(std::hash<Owner>{}(owner));
    enter(work);
  }
  const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

  void watch(int fd, Watch& watch) { poller_.watch(fd, watch); }
  void forget(int fd) { poller_.forget(fd); }

  void wake(WaitQueue& queue) { queue.move_to(ready_); }
  /// Lets everything else that is ready have a turn.
  WaitQueue::Wait yield() { return ready_.wait(); }
  Task<> sleep(int ms);
  /// Awaits the end of `task` for up to `ms`. The task goes on, and its result is not taken.
  template <class T>
  Task<> allow(int ms, Task<T>& task) {
    Task<> timer = sleep(ms);
    co_await Either(task, timer);
  }

 private:
  std::unique_lock<std::mutex> lock();
  int idle_ms() const;
  void run();
  void resume_ready();

  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  Poller poller_{mailbox_->bell_};
  std::mutex turnstile_, mutex_;
  std::multimap<std::int64_t, WaitQueue*> timers_;
  WaitQueue ready_;
  bool stopping_ = false;
  std::thread thread_;
};

/// A wait as a task, which can race another.
inline Task<> woken(WaitQueue& queue) {
  co_await queue.wait();
}

/// The task's result, or `late` thrown if it takes longer than `ms`.
template <class T, class Exception>
Task<T> within(Loop& loop, int ms, Task<T> task, Exception late) {
  Task<T> running = std::move(task);  // A local, so that a timeout cancels it at once.
  co_await loop.allow(ms, running);
  if (!running.done()) throw std::move(late);
  co_return running.await_resume();
}

/// A value that arrives later. The first one counts.
template <class T>
class Future {
 public:
  explicit Future(Loop& loop) : loop_(&loop), mailbox_(loop.mailbox()) {}

  /// From any thread, at any time, on any copy.
  void set(T value) const {
    mailbox_->post([loop = loop_, state = state_, box = std::make_shared<T>(std::move(value))] {
      if (!state->value) state->value = std::move(*box);
      loop->wake(state->waiters);
    });
  }

  Task<T> get() const {
    const std::shared_ptr<State> state = state_;
    if (!state->value) co_await state->waiters.wait();
    co_return std::move(*state->value);
  }

 private:
  struct State {
    std::optional<T> value;
    WaitQueue waiters;
  };
  Loop* loop_;
  std::shared_ptr<Mailbox> mailbox_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace odh::egress
