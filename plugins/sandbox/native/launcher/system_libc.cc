// For processors that have no start-up code of their own here.
#include <sched.h>
#include <unistd.h>

#include <cerrno>

#include "native/launcher/system.h"

namespace odh::sandbox {

long system_call(long number, long a, long b, long c, long d, long e, long f) {
  const long result = ::syscall(number, a, b, c, d, e, f);
  return result == -1 ? -errno : result;
}

long clone_and_suspend(unsigned long flags, int (*child)(void*), void* argument) {
  alignas(16) static char stack[64 * 1024];
  const int all_flags = static_cast<int>(flags) | CLONE_VM | CLONE_VFORK;
  const long result = ::clone(child, stack + sizeof stack, all_flags, argument);
  return result == -1 ? -errno : result;
}

}  // namespace odh::sandbox

int main(int /*argc*/, char** argv) {
  return odh::sandbox::launch(argv);
}
