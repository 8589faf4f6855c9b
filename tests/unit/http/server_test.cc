#include "http/server.h"

#include <gmock/gmock.h>

#include <future>

#include "base/descriptor_limit.h"
#include "peer.h"

namespace odh::http {
namespace {

using ::testing::EndsWith;
using testing::Peer;
using ::testing::StartsWith;

class HttpServer : public ::testing::Test {
 protected:
  static constexpr std::size_t kLarge = 32 << 20;

  HttpServer() {
    raise_descriptor_limit();
    Loopback loopback = Loopback::listen(0);
    port = loopback.port;
    const auto handler = [this](const Request& request) -> Response {
      if (request.path.at(0) == "large") return {.body = std::string(kLarge, 'x')};
      if (request.path.at(0) == "held") released.wait_for(std::chrono::seconds(30));
      return {.body = request.path.at(0) + request.body};
    };
    server.emplace(std::move(loopback), handler, Fields{});
  }

  static std::string get(const std::string& name, const std::string& fields = "") {
    return "GET /" + name + " HTTP/1.1\r\nHost: localhost\r\n" + fields + "\r\n";
  }
  Peer client(std::string_view first_words = "") const {
    Peer peer = Peer::to(port);
    peer.send(first_words);
    return peer;
  }
  std::string fetch(const std::string& name) const { return client(get(name, closing)).rest(); }

  const std::string closing = "Connection: close\r\n";
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
  std::uint16_t port = 0;
  std::optional<Server> server;
};

// If a waiting client held a worker, the request would be answered only after some had timed out.
TEST_F(HttpServer, AnswersWhileMoreClientsWaitThanThereAreWorkers) {
  std::vector<Peer> waiting;
  while (waiting.size() < 300) waiting.push_back(client("GET /slow"));
  while (waiting.size() < 600) waiting.push_back(client());
  EXPECT_THAT(fetch("quick"), EndsWith("quick"));
  for (std::size_t at = 0; at < 300; ++at) waiting[at].send(" HTTP/1.1\r\nHost: localhost\r\n\r\n");
  for (std::size_t at = 0; at < 300; ++at)
    ASSERT_THAT(waiting[at].head(), StartsWith("HTTP/1.1 200"));
}

TEST_F(HttpServer, MakesRoomWhenItIsFull) {
  std::vector<Peer> waiting;
  while (waiting.size() < 1100) waiting.push_back(client("GET /slow"));
  EXPECT_THAT(fetch("quick"), EndsWith("quick"));
  EXPECT_TRUE(poll_socket({waiting.front().fd()}, 0));
  waiting.back().send(" HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_THAT(waiting.back().head(), StartsWith("HTTP/1.1 200"));
}

TEST_F(HttpServer, ASlowHandlerOrReaderHoldsUpNobody) {
  const Peer held = client(get("held", closing)), unread = client(get("large", closing));
  EXPECT_THAT(unread.head(), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(fetch("quick"), EndsWith("quick"));
  EXPECT_FALSE(poll_socket({held.fd()}, 0));
  release.set_value();
  EXPECT_THAT(held.rest(), EndsWith("held"));
  EXPECT_EQ(unread.rest().size(), kLarge);
}

TEST_F(HttpServer, AnswersRequestsSentAheadInOrderAfterAHalfClose) {
  const Peer peer = client(get("a", "Content-Length: 2\r\n") + "12" + get("b") + get("c"));
  peer.end();
  for (const std::string body : {"a12", "b", "c"}) {
    EXPECT_THAT(peer.head(), StartsWith("HTTP/1.1 200"));
    EXPECT_EQ(peer.read(body.size()), body);
  }
  EXPECT_EQ(peer.rest(), "");
}

TEST_F(HttpServer, ReadsARequestThatComesByteByByte) {
  const Peer peer = client();
  keep_responsive(peer.fd(), 60);
  for (const char byte : get("a", closing + "Content-Length: 2\r\n") + "12") {
    peer.send({&byte, 1});
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_THAT(peer.rest(), EndsWith("a12"));
}

TEST_F(HttpServer, ClosesIdleConnections) {
  EXPECT_EQ(client().rest(), "");
}

TEST_F(HttpServer, SharesItsPortWithNobodyAndFreesItAtTheEnd) {
  EXPECT_THAT([&] { Loopback::listen(port); },
              ::testing::ThrowsMessage<SystemError>(::testing::HasSubstr("in use")));
  EXPECT_EQ(get_from_loopback(port, "/a"), "a");
  server.reset();
  EXPECT_EQ(Loopback::listen(port).port, port);
}

}  // namespace
}  // namespace odh::http
