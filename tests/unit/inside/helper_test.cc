// The real helper, with this machine as its container.

#include <fcntl.h>
#include <gmock/gmock.h>

#include <thread>

#include "base/channel.h"
#include "base/socket.h"
#include "base/spawn.h"
#include "inside/client.h"
#include "inside/mux.h"

namespace odh::inside {
namespace {

class Helper : public ::testing::Test {
 protected:
  Helper() {
    Pipe to = make_pipe(), from = make_pipe();
    process = spawn({{ODH_HELPER, "serve"}, {}, {to.read.get(), from.write.get(), 2}});
    mux.emplace(Mux::Side::host, std::move(from.read), std::move(to.write),
                [](std::uint32_t) { return Fd(); });
    carrier = std::jthread([this](const std::stop_token& stop) { mux->run(stop); });
  }
  ~Helper() override {
    carrier = {};
    wait_for(process);
  }

  Fd reach(const std::string& host, std::uint16_t port) {
    auto [ours, theirs] = socket_pair();
    mux->attach(std::move(theirs));
    return dial(std::move(ours), host, port, {});
  }

  Fd accept() const {
    wait_readable(listener.get(), -1);
    Fd socket = accept_tcp(listener.get());
    ::fcntl(socket.get(), F_SETFL, 0);
    return socket;
  }

  Process process;
  std::optional<Mux> mux;
  std::jthread carrier;
  Fd listener = listen_tcp(Endpoint::loopback_v4(0));
  std::uint16_t port = local_port(listener.get());
};

TEST_F(Helper, EachDirectionOfAConnectionEndsByItself) {
  const std::string large(5 * Mux::kWindow + 1, 'x');
  for (const bool host_first : {true, false}) {
    Fd first = reach(host_first ? "" : "localhost", port), second = accept();
    if (!host_first) std::swap(first, second);
    const std::jthread other([&] {
      write_all(second.get(), read_up_to(second.get(), 2 * large.size()) + "!");
      second.reset();
    });
    write_all(first.get(), large);
    end_sending(first.get());
    EXPECT_EQ(read_up_to(first.get(), 2 * large.size()), large + "!");
  }
}

TEST_F(Helper, ClosedConnectionsFreeTheirStreams) {
  for (std::size_t count = 0; count < 2 * Mux::kMostStreams; ++count) {
    const Fd ours = reach("", port);
    write_all(accept().get(), "hello");
    ASSERT_EQ(read_up_to(ours.get(), 10), "hello");
  }
}

TEST_F(Helper, TheLoopbackIsIpv6Too) {
  try {
    listener = listen_tcp(Endpoint::loopback_v6(port));
  } catch (const SystemError& error) {
    GTEST_SKIP() << error.what();
  }
  const Fd ours = reach("", port);
  write_all(accept().get(), "six");
  EXPECT_EQ(read_up_to(ours.get(), 10), "six");
}

TEST_F(Helper, SaysWhyItCannotConnect) {
  listener.reset();
  EXPECT_THAT([&] { reach("", port); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("Connection refused")));
}

}  // namespace
}  // namespace odh::inside
