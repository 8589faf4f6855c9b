#pragma once

#include <coroutine>
#include <list>

namespace odh::egress {

/// Coroutines that wait for the same thing. One that is cancelled leaves the queue.
class WaitQueue {
 public:
  class Wait : public std::suspend_always {
   public:
    explicit Wait(WaitQueue& queue) : joins_(queue) {}
    Wait(const Wait&) = delete;
    ~Wait() { leave(); }

    void await_suspend(std::coroutine_handle<> waiter) {
      waiter_ = waiter;
      place_ = joins_.waits_.insert(joins_.waits_.end(), this);
      queue_ = &joins_;
    }

   private:
    friend WaitQueue;
    void leave() {
      if (queue_) queue_->waits_.erase(place_);
      queue_ = nullptr;
    }

    WaitQueue& joins_;
    WaitQueue* queue_ = nullptr;
    std::list<Wait*>::iterator place_;
    std::coroutine_handle<> waiter_;
  };

  WaitQueue() = default;
  WaitQueue(const WaitQueue&) = delete;
  ~WaitQueue() {
    while (!empty()) waits_.front()->leave();
  }

  Wait wait() { return Wait(*this); }
  bool empty() const { return waits_.empty(); }
  std::size_t size() const { return waits_.size(); }

  void move_to(WaitQueue& other) {
    for (Wait* wait : waits_) wait->queue_ = &other;
    other.waits_.splice(other.waits_.end(), waits_);
  }

  void resume_all() {
    while (!empty()) {
      Wait* first = waits_.front();
      first->leave();
      first->waiter_.resume();
    }
  }

 private:
  std::list<Wait*> waits_;
};

}  // namespace odh::egress
