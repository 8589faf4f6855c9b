// Linked into every program of a sanitized build. The settings are compiled in, since many of odh's
// programs start with an empty environment. It runs inside the sanitizer, so it makes system calls
// directly.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COMMON "handle_abort=1:handle_sigill=1:external_symbolizer_path=" SYMBOLIZER

const char* __asan_default_options(void) {
  return COMMON ":check_initialization_order=1:quarantine_size_mb=64";
}

const char* __ubsan_default_options(void) {
  return COMMON ":print_stacktrace=1";
}

const char* __tsan_default_options(void) {
  return COMMON ":atexit_sleep_ms=0:second_deadlock_stack=1";
}

/// Copies all that a sanitizer prints to scripts/sanitize, whatever became of stderr and whether or
/// not a test looks at how this process ends.
void __sanitizer_on_print(const char* text) {
  const long reports = syscall(SYS_openat, AT_FDCWD, REPORTS, O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (reports < 0) return;
  long size = 0;
  while (text[size] != '\0') ++size;
  syscall(SYS_write, reports, text, size);
  syscall(SYS_close, reports);
}

/// The leak check stops the process's threads with ptrace, which no sandbox allows.
int __lsan_is_turned_off(void) {
  return syscall(SYS_prctl, PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1;
}
