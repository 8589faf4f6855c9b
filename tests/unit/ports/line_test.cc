#include "ports/line.h"

#include <gtest/gtest.h>

#include <future>

#include "base/channel.h"

namespace odh::ports {
namespace {

egress::Task<> report_failure(Line& line, std::promise<std::string>& failure) {
  try {
    co_await line.open("request");
    failure.set_value("");
  } catch (const Error& error) {
    failure.set_value(error.what());
  }
}

TEST(Line, GivesUpOnAHelperThatStallsInMidMessage) {
  std::pair<Fd, Fd> ends = socket_pair();
  write_all(ends.second.get(), inside::framed(inside::Ready{}) + "\x17");
  egress::Loop loop;
  egress::Relay relay;
  Line line(loop, relay, [&] { return std::move(ends.first); }, 20);
  std::promise<std::string> failure;
  egress::Crowd asking;
  loop.mailbox()->post([&] { asking.add(report_failure(line, failure)); });
  EXPECT_EQ(failure.get_future().get(), "the container does not answer");
  EXPECT_EQ(read_up_to(ends.second.get(), 100), "request");
  loop.stop();
}

}  // namespace
}  // namespace odh::ports
