#pragma once

#include <cstddef>
#include <utility>

namespace odh::egress {

/// Says for whom this thread works while it lasts: one run, or one environment. A coroutine keeps
/// the party that it was started for, and so do those that it starts.
class Party {
 public:
  explicit Party(std::size_t id) : before_(std::exchange(current_, id)) {}
  Party(const Party&) = delete;
  ~Party() { current_ = before_; }

  static std::size_t current() { return current_; }

 private:
  static inline thread_local std::size_t current_ = 0;
  std::size_t before_;
};

}  // namespace odh::egress
