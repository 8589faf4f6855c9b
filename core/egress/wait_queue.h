#pragma once

#include <coroutine>
#include <list>

#include "egress/party.h"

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
    std::size_t party_ = Party::current();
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

  // These are for a queue that is not empty.
  std::size_t first_party() const { return waits_.front()->party_; }

  void move_first_to(WaitQueue& other) {
    waits_.front()->queue_ = &other;
    other.waits_.splice(other.waits_.end(), waits_, waits_.begin());
  }

  void resume_first() {
    Wait* first = waits_.front();
    first->leave();
    const Party party(first->party_);
    first->waiter_.resume();
  }

 private:
  std::list<Wait*> waits_;
};

}  // namespace odh::egress
