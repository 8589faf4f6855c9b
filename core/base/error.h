#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace odh {

/// A failure whose message says what failed, why, and what to do next.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad usage or a bad config: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A failed system call. The message is "`what`: the system's reason".
class SystemError : public Error {
 public:
  SystemError(std::string_view what, int code);
  SystemError(std::string_view what, int code, std::string_view reason);
  /// An errno value, on Windows too.
  int code() const { return code_; }

 private:
  int code_;
};

/// Throws SystemError for the current errno.
[[noreturn]] void throw_errno(std::string_view what);

/// Returns a system call's result, or throws if it is negative.
template <class T>
T check(T result, std::string_view what) {
  if (result < 0) throw_errno(what);
  return result;
}

}  // namespace odh
