#include "inside/mux.h"

#include <gtest/gtest.h>
#include <poll.h>

#include <array>
#include <future>
#include <thread>

#include "base/channel.h"
#include "base/error.h"
#include "base/poll.h"
#include "base/socket.h"
#include "base/transport.h"

namespace odh::inside {
namespace {

/// The host's end, with the bare socket of the other.
class HostEnd : public ::testing::Test {
 protected:
  HostEnd() {
    auto [ours, theirs] = socket_pair();
    far = std::move(theirs);
    mux.emplace(Mux::Side::host, Fd::copy_of(ours.get()), Fd::copy_of(ours.get()),
                [](std::uint32_t) { return Fd(); });
    ended = std::async(std::launch::async, [this] { mux->run(stop.get_token()); });
  }
  ~HostEnd() override { stop.request_stop(); }

  Fd open() {
    auto [ours, theirs] = socket_pair();
    mux->attach(std::move(theirs));
    return std::move(ours);
  }

  /// False once the host has hung up.
  bool frame(std::uint32_t id, std::uint32_t type, std::uint32_t size,
             const std::string& bytes = "") const {
    const std::array header = {id, type, size};
    return transport::send(
        far.get(), std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + bytes,
        {});
  }

  Fd far;
  std::optional<Mux> mux;
  std::stop_source stop;
  std::future<void> ended;
};

constexpr std::uint32_t kOpen = 1, kData = 2, kCredit = 3;

TEST_F(HostEnd, AStreamThatIsNotReadHoldsUpNoOther) {
  std::promise<Fd> first, second;
  int count = 0;
  Mux other(Mux::Side::container, Fd::copy_of(far.get()), Fd::copy_of(far.get()),
            [&](std::uint32_t) {
              auto [ours, theirs] = socket_pair();
              (count++ == 0 ? first : second).set_value(std::move(ours));
              return std::move(theirs);
            });
  const std::jthread running([&](const std::stop_token& token) { other.run(token); });
  const std::string large(8 * Mux::kWindow, 'x');
  const auto flood = [&](Fd stream) {
    write_all(stream.get(), large);
    end_sending(stream.get());
    read_some(stream.get(), 1);
  };
  const std::jthread stuck(flood, open()), flowing(flood, open());
  const Fd unread = first.get_future().get();
  EXPECT_EQ(read_up_to(second.get_future().get().get(), large.size() + 1), large);
  EXPECT_EQ(read_up_to(unread.get(), large.size() + 1), large);
}

TEST_F(HostEnd, AnUploadThatNobodyTakesEndsOnBothSidesWhenItsCallerGoes) {
  std::promise<Fd> accepted;
  Mux other(Mux::Side::container, Fd::copy_of(far.get()), Fd::copy_of(far.get()),
            [&](std::uint32_t) {
              auto [ours, theirs] = socket_pair();
              accepted.set_value(std::move(ours));
              return std::move(theirs);
            });
  const std::jthread running([&](const std::stop_token& token) { other.run(token); });
  Fd caller = open();
  const Fd deaf = accepted.get_future().get();
  set_nonblocking(caller.get());
  // Until it takes no more.
  const std::string piece(Mux::kLargestFrame, 'x');
  for (std::size_t sent = 0;
       poll_socket({caller.get(), false, true}, sent < Mux::kWindow ? -1 : 300);)
    sent += std::max<std::ptrdiff_t>(0, send_some(caller.get(), piece));
  caller.reset();
  pollfd hung_up{deaf.get(), 0};
  EXPECT_EQ(::poll(&hung_up, 1, 30'000), 1);
}

TEST_F(HostEnd, SendingPastTheWindowEndsTheLink) {
  const Fd unread = open();
  read_some(far.get(), 12);
  for (int n = 0;
       n < 100 && frame(0, kData, Mux::kLargestFrame, std::string(Mux::kLargestFrame, 'x'));)
    ++n;
  EXPECT_THROW(ended.get(), Error);
}

TEST_F(HostEnd, UnearnedCreditEndsTheLink) {
  const Fd stream = open();
  read_some(far.get(), 12);
  frame(0, kCredit, 1);
  EXPECT_THROW(ended.get(), Error);
  EXPECT_EQ(read_some(stream.get(), 1), "");
}

TEST_F(HostEnd, AskingWithoutReadingTheAnswersEndsTheLink) {
  const std::array header = {1U, kOpen, 0U};
  std::string many;
  while (many.size() < Mux::kWindow)
    many.append(reinterpret_cast<const char*>(header.data()), sizeof header);
  for (int n = 0; n < 100 && transport::send(far.get(), many, {});) ++n;
  EXPECT_THROW(ended.get(), Error);
}

TEST_F(HostEnd, AHugeFrameIsRefusedAtItsHeader) {
  frame(0, kData, 1U << 31);
  EXPECT_THROW(ended.get(), Error);
}

}  // namespace
}  // namespace odh::inside
