#include "inside/client.h"

#include <gmock/gmock.h>

#include "base/channel.h"

namespace odh::inside {
namespace {

TEST(Client, GivesUpOnAHelperThatStallsInMidMessage) {
  std::pair<Fd, Fd> ends = socket_pair();
  write_all(ends.second.get(), "\7");
  try {
    run_command(std::move(ends.first), {.argv = {"git"}}, {.timeout_ms = 20});
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), ::testing::HasSubstr("took too long"));
  }
}

}  // namespace
}  // namespace odh::inside
