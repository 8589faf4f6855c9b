#pragma once

#include <sys/syscall.h>

// All that the launcher needs from the system. It calls no C library function, because starting
// even a static glibc takes longer than all of its mounts.
namespace odh::sandbox {

/// Returns the result, or minus the error number.
long system_call(long number, long a, long b, long c, long d, long e, long f);

/// Runs `child` in a new process that shares this one's memory, and returns its id (or minus the
/// error number) once it has called exec or exited. `child` must not return.
long clone_and_suspend(unsigned long flags, int (*child)(void*), void* argument);

/// The program proper. Returns the exit status.
int launch(char** argv);

template <class... Arguments>
long sys(long number, Arguments... arguments) {
  if constexpr (sizeof...(arguments) < 6) {
    return sys(number, arguments..., 0);
  } else {
    return system_call(number, (long)arguments...);
  }
}

}  // namespace odh::sandbox
