#include "guard/call.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace odh::guard {
namespace {

Call call_from(pid_t thread) {
  return Call(seccomp_notif{.pid = static_cast<unsigned>(thread)});
}

TEST(Call, WritesToItsCallerAndNeverToAThreadOfTheGuards) {
  void* shared = ::mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const auto address = reinterpret_cast<std::uint64_t>(shared);
  const pid_t caller = ::fork();
  ASSERT_GE(caller, 0);
  if (caller == 0) ::_exit(::pause());
  EXPECT_NO_THROW(call_from(caller).write(address, "a", 1));
  EXPECT_THROW(call_from(::gettid()).write(address, "b", 1), Errno);
  EXPECT_EQ(*static_cast<char*>(shared), 'a');
  ::kill(caller, SIGKILL);
  ::waitpid(caller, nullptr, 0);
}

}  // namespace
}  // namespace odh::guard
