#include "terminals/terminal.h"

#include <gmock/gmock.h>

#include <future>

#include "base/channel.h"
#include "base/socket.h"
#include "peer.h"
#include "terminals/viewer.h"

namespace odh::terminals {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using testing::Peer;
using ::testing::StartsWith;

std::string replay_after(const std::string& start, const std::string& repeated) {
  Scrollback scrollback;
  scrollback.add(start);
  while (scrollback.is_whole()) scrollback.add(repeated);
  return scrollback.replay();
}

TEST(Scrollback, StartsAtAWholeLineSequenceOrCharacter) {
  for (const std::string piece : {"a line\n", "\x1b[31mred", "€€€"}) {
    const std::string replay = replay_after("", piece);
    EXPECT_THAT(replay, StartsWith(piece));
    EXPECT_LE(replay.size(), Scrollback::kMostBytes);
  }
}

TEST(Scrollback, KeepsTheModesOfWhatItDrops) {
  EXPECT_THAT(replay_after("\x1b[?1000h\033c\x1b[?1049;1h\x1b[?25l\x1b[?2004h\x1b[?2004l\x1b[?6n",
                           "line\n"),
              StartsWith("\x1b[?1h\x1b[?25l\x1b[?1049hline"));
}

/// The test plays the helper, and a page.
class TerminalTest : public ::testing::Test {
 protected:
  TerminalTest() {
    constexpr int kShortPatienceMs = 20;
    auto ends = socket_pair();
    helper = Channel(std::move(ends.first));
    auto sockets = connected_sockets();
    page.emplace(std::move(sockets.first));
    loop.enter([&] {
      terminal = std::make_shared<Terminal>(
          loop, std::move(ends.second), inside::Start{}, [this] { ended.set_value(); },
          kShortPatienceMs);
      viewing.emplace(view(loop, terminal, std::move(sockets.second), ""));
    });
  }
  ~TerminalTest() override { loop.stop(); }

  egress::Loop loop;
  Channel helper;
  std::promise<void> ended;
  std::optional<Peer> page;
  std::shared_ptr<Terminal> terminal;
  std::optional<Task<>> viewing;
};

TEST_F(TerminalTest, APageThatDrawsNothingIsDroppedAndTheShellGoesOn) {
  const std::jthread flood([&] {
    for (int count = 0; count < 100; ++count)
      helper.send(inside::Output{1, std::string(50'000, '#')});
    helper.send(inside::Exit{3});
  });
  const std::string seen = page->rest();
  EXPECT_EQ(std::ranges::count(seen, '#'), kWindow / 50'000 * 50'000);
  EXPECT_THAT(seen, EndsWith("Connect again."));
  ended.get_future().wait();
  EXPECT_EQ(terminal->status(), 3);
}

TEST_F(TerminalTest, AHelperCannotMakeTheServerHoldALargeMessage) {
  write_all(helper.fd(), wire::encode(inside::Output::kType) + wire::encode(1U << 20));
  EXPECT_THAT(page->rest(), HasSubstr(R"({"exit":129})"));
}

}  // namespace
}  // namespace odh::terminals
