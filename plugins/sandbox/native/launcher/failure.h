#pragma once

namespace odh::sandbox {

/// Prints "odh-native: cannot `what` `path`: the reason" and exits with 1.
[[noreturn]] void fail(long error, const char* what, const char* path = "");

/// Whether a process that shares this one's memory has called fail.
bool has_failed();

/// Returns a system call's result, or fails if it is an error.
inline long must(long result, const char* what, const char* path = "") {
  if (result < 0) fail(-result, what, path);
  return result;
}

}  // namespace odh::sandbox
