#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace odh::egress {

template <class A, class B>
class Either;

template <class T>
struct TaskResult {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
};
template <>
struct TaskResult<void> {
  void return_void() {}
};

/// A coroutine that starts at once and runs until it has to wait. Destroying the task cancels it:
/// its locals are destroyed where it stands, which closes its sockets and withdraws its timers.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskResult<T> {
    std::coroutine_handle<> waiter = std::noop_coroutine();
    std::exception_ptr failure;

    struct ResumeWaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().waiter;
      }
    };
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_never initial_suspend() { return {}; }
    ResumeWaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool done() const { return handle_.done(); }
  bool succeeded() const { return done() && !handle_.promise().failure; }
  /// Awaits the end without taking the result.
  Either<T, T> finished() { return {*this, *this}; }

  bool await_ready() const { return done(); }
  void await_suspend(std::coroutine_handle<> waiter) const { handle_.promise().waiter = waiter; }
  T await_resume() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    if constexpr (!std::is_void_v<T>) return std::move(*handle_.promise().value);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

/// Awaits the end of one of two tasks. The other goes on, and neither's result is taken.
template <class A, class B>
class Either {
 public:
  Either(Task<A>& a, Task<B>& b) : a_(a), b_(b) {}

  bool await_ready() const { return a_.done() || b_.done(); }
  void await_suspend(std::coroutine_handle<> waiter) {
    a_.await_suspend(waiter);
    b_.await_suspend(waiter);
  }
  void await_resume() { await_suspend(std::noop_coroutine()); }

 private:
  Task<A>& a_;
  Task<B>& b_;
};

}  // namespace odh::egress
