#include "guard/capabilities.h"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "base/error.h"

namespace odh::guard {
namespace {

constexpr std::uint32_t kTrace = 1U << CAP_SYS_PTRACE, kMount = 1U << CAP_SYS_ADMIN;

/// Narrows to what is both asked for and held.
long narrow(std::uint32_t effective, std::uint32_t permitted) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct held[2] = {};
  ::syscall(SYS_capget, &header, held);
  const __user_cap_data_struct wanted[2] = {
      {held[0].permitted & effective, held[0].permitted & permitted, 0}};
  return ::syscall(SYS_capset, &header, wanted);
}

}  // namespace

void reduce_capabilities() {
  check(narrow(kTrace, kTrace | kMount), "cannot drop capabilities");
}

void drop_all_capabilities() {
  check(narrow(0, 0), "cannot drop capabilities");
}

MountRight::MountRight() {
  narrow(kTrace | kMount, kTrace | kMount);
}

MountRight::~MountRight() {
  narrow(kTrace, kTrace | kMount);
}

}  // namespace odh::guard
