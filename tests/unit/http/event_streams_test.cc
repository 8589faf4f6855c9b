#include "http/event_streams.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/channel.h"

namespace odh::http {
namespace {

TEST(EventStreams, DropsAClientThatStopsReadingAndKeepsTheOthers) {
  EventStreams streams([] {});
  auto [stalled, stalled_end] = socket_pair();
  auto [reader, reader_end] = socket_pair();
  streams.add(std::move(stalled_end), "", "tag");
  streams.add(std::move(reader_end), "", "tag");
  EXPECT_EQ(read_up_to(reader.get(), 13), ": connected\n\n");

  const std::string text(10'000, 'x'), event = "event: t\ndata: \"" + text + "\"\n\n";
  for (int n = 0; n < 500; ++n) {
    streams.broadcast("t", text);
    ASSERT_EQ(read_up_to(reader.get(), event.size()), event);
  }
  EXPECT_EQ(streams.size(), 1U);
}

}  // namespace
}  // namespace odh::http
