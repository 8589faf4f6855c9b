#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fd.h"

namespace odh::guard {

/// Thrown to end an intercepted call with this errno.
struct Errno {
  int code;
};

/// Returns a system call's result, or ends the intercepted call with its error.
template <class T>
T or_fail(T result) {
  if (result < 0) throw Errno{errno};
  return result;
}

/// How an intercepted call ends.
struct Reply {
  std::int64_t value = 0;  ///< The result, or a negated errno.
  Fd file;                 ///< Becomes a descriptor of the caller's, and the result.
  bool close_on_exec = false;
  bool proceeds = false;  ///< The kernel runs the original call, under the caller's Landlock rules.
  std::function<Reply()> waiting;  ///< Work that may block, and so gets a thread of its own.
  std::function<void()> afterwards;

  /// From a system call's result and errno.
  static Reply of(std::int64_t result) { return {result < 0 ? -errno : result}; }
  static Reply of_open(int fd, int flags);
  static Reply proceed() { return {.proceeds = true}; }
  static Reply after_waiting(std::function<Reply()> work) { return {.waiting = std::move(work)}; }
};

/// One intercepted system call. Whatever it reads is the guard's own copy.
class Call {
 public:
  explicit Call(const seccomp_notif& notice) : notice_(notice) {}

  std::uint64_t id() const { return notice_.id; }
  pid_t thread() const { return static_cast<pid_t>(notice_.pid); }
  int number() const { return notice_.data.nr; }
  std::uint64_t arg(int index) const { return notice_.data.args[index]; }
  int int_arg(int index) const { return static_cast<int>(arg(index)); }

  std::string path_arg(int index);
  void read(std::uint64_t address, void* into, std::size_t size) const;
  std::string read(std::uint64_t address, std::size_t size) const;
  /// Any of the guard's threads may call this, however long ago the caller has gone.
  void write(std::uint64_t address, const void* from, std::size_t size) const;

  /// Whether this is `earlier` again, as the kernel restarts a call after a signal.
  bool repeats(const Call& earlier) const;

 private:
  std::string read_path(int index) const;

  seccomp_notif notice_;
  std::vector<std::pair<int, std::string>> paths_;
};

}  // namespace odh::guard
