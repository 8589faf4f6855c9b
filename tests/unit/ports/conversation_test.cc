#include "ports/conversation.h"

#include <gmock/gmock.h>

#include <thread>

#include "base/channel.h"
#include "base/socket.h"

namespace odh::ports {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string kGet = "GET / HTTP/1.1\r\n", kOk = "HTTP/1.1 200 OK\r\n";
const std::string kCookie = "Cookie: odh_1=s\r\n", kSet = "Set-Cookie: odh_1=x\r\n";
const std::string kUpgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n";

class Talk : public ::testing::Test {
 protected:
  Talk() {
    loop.enter([this] { running.emplace(run(pair_with(client), pair_with(server))); });
  }
  ~Talk() override { loop.stop(); }

  static Fd pair_with(Fd& ours) {
    auto [first, second] = socket_pair();
    ours = std::move(first);
    return std::move(second);
  }
  egress::Task<> run(Fd from, Fd to) {
    egress::Stream near(loop, std::move(from)), far(loop, std::move(to));
    Conversation conversation(relay, near, far, [](const std::string&) {});
    co_await conversation.run();
  }

  static void passes(const Fd& from, const std::string& sent, const Fd& to,
                     const std::string& expected) {
    const std::jthread writer([&] { write_all(from.get(), sent); });
    std::string got;
    while (got.size() < expected.size() && wait_readable(to.get(), 10'000)) {
      const std::string more = read_some(to.get(), expected.size() - got.size());
      if (more.empty()) break;
      got += more;
    }
    EXPECT_EQ(got, expected);
  }
  void up(const std::string& sent, const std::string& got) { passes(client, sent, server, got); }
  void up(const std::string& sent) { up(sent, sent); }
  void down(const std::string& sent, const std::string& got) { passes(server, sent, client, got); }
  void down(const std::string& sent) { down(sent, sent); }
  static std::string rest_of(const Fd& end) { return read_up_to(end.get(), 1 << 20); }

  Fd client, server;
  egress::Loop loop;
  egress::Relay relay;
  std::optional<egress::Task<>> running;
};

TEST_F(Talk, PipelinedMessagesAreCleanedAndTheirBodiesAreNot) {
  const std::string post = "POST / HTTP/1.1\r\nContent-Length: 17\r\n",
                    head = "HEAD / HTTP/1.1\r\n";
  up(post + kCookie + "\r\n" + kCookie + head + "cookie: a=1; odh_2=s\r\n\r\n" + kGet + kCookie +
         "\r\n",
     post + "\r\n" + kCookie + head + "cookie: a=1\r\n\r\n" + kGet + "\r\n");
  const std::string sized = kOk + "Content-Length: 21\r\n", hint = "HTTP/1.1 103 Early Hints\r\n";
  const std::string chunked = kOk + "Set-Cookie: a=1\r\nTransfer-Encoding: chunked\r\n";
  down(hint + kSet + "\r\n" + sized + kSet + "\r\n" + kSet, hint + "\r\n" + sized + "\r\n" + kSet);
  down(sized + kSet + "\r\n", sized + "\r\n");
  down(chunked + kSet + "\r\n1\r\nx\r\n", chunked + "\r\n1\r\nx\r\n");
  down("0\r\n" + kSet + "\r\n", "0\r\n\r\n");
}

TEST_F(Talk, AFirstLineMayComeInPieces) {
  for (const char byte : std::string("\r\nGET / HTTP/1.1\r")) up({byte});
  up("\n" + kCookie + "\r\n", "\n\r\n");
}

TEST_F(Talk, SloppyHeadsAreCorrected) {
  up("GET / HTTP/1.0\nCookie: odh_1=s;a=1\n\n", "GET / HTTP/1.0\r\nCookie: a=1\r\n\r\n");
  down("\nHTTP/1.0 200\nSet-Cookie:\n odh_1=x\n\nhi", "HTTP/1.0 200 \r\n\r\nhi");
  server.reset();
  EXPECT_EQ(rest_of(client), "");
}

TEST_F(Talk, OnlyAGrantedUpgradeEndsTheCleaning) {
  const std::string refusal = kOk + "Content-Length: 0\r\n\r\n", ask = kGet + kUpgrade;
  up(ask + kCookie + "\r\n" + ask + kCookie + "\r\n", ask + "\r\n");
  down(refusal);
  up("", ask + "\r\n");
  const std::string grant = "HTTP/1.1 101 Switching\r\n" + kUpgrade;
  down(grant + kSet + "\r\n" + kSet, grant + "\r\n" + kSet);
  up(kCookie);
}

class Hostile : public Talk, public ::testing::WithParamInterface<std::string> {};

TEST_P(Hostile, SetsNoCookie) {
  up(kGet + "\r\n");
  write_all(server.get(), GetParam() + kOk + kSet + "\r\n");
  const std::string got = rest_of(client);
  EXPECT_THAT(got, StartsWith("HTTP/1.1 "));
  EXPECT_THAT(got, Not(HasSubstr("odh_1")));
}

INSTANTIATE_TEST_SUITE_P(Servers, Hostile,
                         ::testing::Values("junk", "HTTP/1.1 101 Switching\r\n" + kUpgrade + "\r\n",
                                           "HTTP/1.1 204 None\r\nContent-Length: 99\r\n\r\n",
                                           "HTTP/1.1 099 Odd\r\nContent-Length: 99\r\n\r\n",
                                           "HTTP/1.1 205 Reset\r\nContent-Length: 99\r\n\r\n",
                                           kOk + "X: y\rSet-Cookie: odh_1=x\r\n\r\n",
                                           kOk + "Set-Cookie : odh_1=x\r\n\r\n",
                                           kOk +
                                               "Content-Length: 99\r\nContent-Length: 0\r\n\r\n"));

TEST_F(Talk, AResponseThatComesFirstWaitsAndIsCleaned) {
  write_all(server.get(), kOk + kSet + "\r\n");
  EXPECT_FALSE(wait_readable(client.get(), 50));
  up(kGet + "\r\n");
  down("", kOk + "\r\n");
}

TEST_F(Talk, AGreetingCannotBecomeAResponse) {
  down(" " + kOk + "Set-Coo");
  write_all(server.get(), "kie: odh_1=x\r\n\r\n");
  EXPECT_FALSE(wait_readable(client.get(), 50));
  write_all(client.get(), kGet + kCookie + "\r\n");
  EXPECT_EQ(rest_of(client), "");
  EXPECT_THAT(rest_of(server), Not(HasSubstr("odh_1")));
}

TEST_F(Talk, OtherProtocolsPassUntouchedUntilEachSideEnds) {
  down("220 ready\r\n");
  up("GET key");
  down("?");
  up("\r\n" + kGet + kCookie + "\r\n");
  end_sending(client.get());
  EXPECT_EQ(rest_of(server), "");
  down(kSet);
}

TEST_F(Talk, Http2WithoutTlsPasses) {
  up("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
}

TEST_F(Talk, AnEndlessFirstLinePassesUnlessItIsARequest) {
  up("GET /" + std::string(1 << 20, 'x'));
  write_all(client.get(), " HTTP/1.1\r\n" + kCookie + "\r\n");
  EXPECT_THAT(rest_of(client), StartsWith("HTTP/1.1 431 "));
  EXPECT_EQ(rest_of(server), "");
}

}  // namespace
}  // namespace odh::ports
