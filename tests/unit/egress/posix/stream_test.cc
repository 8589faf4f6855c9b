#include "egress/stream.h"

#include <gtest/gtest.h>

#include <future>

#include "base/channel.h"
#include "egress/crowd.h"

namespace odh::egress {
namespace {

/// The write takes the error, so the poller has none to report.
Task<> write_and_await_failure(Loop& loop, Fd socket, std::promise<bool>& noticed) {
  Stream stream(loop, std::move(socket));
  Task<> failure = woken(stream.failed);
  const Task<> writing = stream.write("a");
  co_await loop.allow(10'000, failure);
  noticed.set_value(failure.done());
}

TEST(Stream, AFailedCallWakesThoseWhoWatchForAFailure) {
  Loop loop;
  Crowd tasks;
  std::promise<bool> noticed;
  Fd orphan = socket_pair().first;
  loop.enter([&] { tasks.add(write_and_await_failure(loop, std::move(orphan), noticed)); });
  EXPECT_TRUE(noticed.get_future().get());
  loop.stop();
}

}  // namespace
}  // namespace odh::egress
