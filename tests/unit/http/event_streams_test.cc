#include "http/event_streams.h"

#include <gtest/gtest.h>

#include "peer.h"

namespace odh::http {
namespace {

TEST(EventStreams, DropsAClientThatStopsReadingAndKeepsTheOthers) {
  EventStreams streams([] {});
  auto [stalled, stalled_end] = connected_sockets();
  auto [reading, reader_end] = connected_sockets();
  const testing::Peer reader(std::move(reading));
  streams.add(std::move(stalled_end), "", "tag");
  streams.add(std::move(reader_end), "", "tag");
  EXPECT_EQ(reader.read(13), ": connected\n\n");

  const std::string text(10'000, 'x'), event = "event: t\ndata: \"" + text + "\"\n\n";
  for (int n = 0; n < 2000; ++n) {
    streams.broadcast("t", text);
    ASSERT_EQ(reader.read(event.size()), event);
  }
  EXPECT_EQ(streams.size(), 1U);
}

}  // namespace
}  // namespace odh::http
