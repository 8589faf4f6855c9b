#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"

namespace odh::guard {

/// The thread whose call is being answered, as /proc shows it. Failures throw Errno.
class Caller {
 public:
  /// Handles stay open for as long as the same thread keeps calling.
  void become(pid_t thread);

  pid_t thread() const { return thread_; }
  pid_t process();

  /// An O_PATH handle on what `fd`, or AT_FDCWD, refers to.
  Fd handle_on(int fd);
  /// The same for a folder that a path is relative to, by the quickest way.
  Fd folder_at(int fd);
  /// The caller's own open file.
  Fd borrow(int fd);

  /// Makes the guard create files as the caller would.
  void adopt_umask();

  /// A hint that any program can forge: it only ever decides between harmless outcomes.
  bool is_git() { return status("Name") == "git"; }

  /// One line's value from /proc/PID/status.
  std::string status(std::string_view field);

 private:
  int open_entry(const char* name, int flags);

  pid_t thread_ = 0;
  Fd folder_, status_, pidfd_;
};

/// The value of "field:" in one of /proc's "key: value" files; empty if there is none.
std::string_view proc_field(std::string_view text, std::string_view field);

/// Whether this is one of the guard's own threads.
bool is_guard(pid_t thread);

/// A new thread of the guard's can get the number of a caller that has ended. Hold this to start
/// one, and from asking is_guard() on another thread until its answer has been used.
std::unique_lock<std::mutex> hold_thread_starts();

/// Every process in the sandbox but the guard.
std::vector<pid_t> sandbox_processes();

}  // namespace odh::guard
