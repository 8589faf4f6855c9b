#pragma once

#include <list>

#include "egress/task.h"

namespace odh::egress {

/// Tasks that nobody waits for. They are cancelled with this.
class Crowd {
 public:
  /// Of those that are not done.
  std::size_t size() {
    sweep();
    return tasks_.size();
  }

  void add(Task<> task) {
    sweep();
    tasks_.push_back(std::move(task));
  }

 private:
  void sweep() {
    tasks_.remove_if([](const Task<>& task) { return task.done(); });
  }

  std::list<Task<>> tasks_;
};

}  // namespace odh::egress
