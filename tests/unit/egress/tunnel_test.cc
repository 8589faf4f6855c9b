#include <future>

#include "egress/fixture.h"

namespace odh::egress::test {
namespace {

using namespace std::string_literals;

class Tunnel : public ProxyTest {
 protected:
  static std::string socks(const std::string& address, std::uint16_t port, char command = 1) {
    return "\5\1\0\5"s + command + '\0' + address + static_cast<char>(port >> 8) +
           static_cast<char>(port);
  }
  /// The reply's code, after the greeting.
  static int code_of(const Peer& peer) { return peer.read(12).at(3); }
  const std::string loopback = "\1\177\0\0\1"s;
};

TEST_F(Tunnel, KeepsEarlyBytesAndPassesAHalfClose) {
  const Peer peer = client(connect(origin.at()) + "early");
  peer.end();
  const Peer server = origin.accept();
  EXPECT_EQ(server.rest(), "early");
  server.send("late");
  server.end();
  EXPECT_EQ(peer.rest(), "HTTP/1.1 200 Connection established\r\n\r\nlate");
}

TEST_F(Tunnel, MovesBulkDataIntactWhenThereAreMoreSlowReadersThanPipes) {
  std::string data(8 << 20, 0);
  for (std::size_t i = 0; i < data.size(); i += 97) data[i] = static_cast<char>(i % 251);
  std::vector<Peer> peers;
  std::vector<std::jthread> senders;
  for (int i = 0; i < 20; ++i) {
    peers.push_back(client(connect(origin.at())));
    peers.back().head();
    senders.emplace_back([&data, server = origin.accept()] { server.send(data); });
  }
  for (; !peers.empty(); peers.pop_back()) EXPECT_TRUE(peers.back().rest() == data);
}

TEST_F(Tunnel, SpeaksSocks) {
  for (const std::string& address :
       {loopback, "\3\11localhost"s, "\4\0\0\0\0\0\0\0\0\0\0\377\377\177\0\0\1"s}) {
    const Peer peer = client(socks(address, origin.port));
    EXPECT_EQ(code_of(peer), 0);
    expect_joined(peer, origin.accept());
    EXPECT_EQ(code_of(client(socks(address, other.port))), 2);
  }
  EXPECT_EQ(denials.all().size(), 3);
  EXPECT_TRUE(other.untouched());
}

TEST_F(Tunnel, RefusesOtherSocksRequests) {
  EXPECT_EQ(code_of(client(socks(loopback, origin.port, 3))), 7);
  EXPECT_EQ(code_of(client(socks("\7", origin.port))), 8);
  EXPECT_EQ(code_of(client(socks("\3\0"s, origin.port))), 1);
  EXPECT_EQ(client("\5\1\2").rest(), "\5\377");
  EXPECT_TRUE(origin.untouched());
}

TEST_F(Tunnel, ResolvesOnlyListedNamesAndChecksTheirAddresses) {
  settings.domains = entries({"a.test", origin.at()});
  EXPECT_THAT(client(connect(origin.at("unlisted.test"))).head(), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(looked_up.all(), IsEmpty());
  EXPECT_THAT(client(connect(other.at("a.test"))).rest(), HasSubstr("is a loopback address"));
  EXPECT_TRUE(other.untouched());
  EXPECT_THAT(client(connect(origin.at("a.test"))).head(), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(looked_up.all(), ElementsAre("a.test", "a.test"));
}

TEST_F(Tunnel, TriesTheNextAddress) {
  settings.domains = entries({"a.test", origin.at("[::1]"), origin.at()});
  proxy_options.look_up = [](const std::string&) { return Addresses{ip("::1"), ip("127.0.0.1")}; };
  const Peer peer = client(connect(origin.at("a.test")));
  peer.head();
  expect_joined(peer, origin.accept());
}

TEST_F(Tunnel, NeverReachesAForbiddenPort) {
  settings.domains = entries({"*", "localhost"});
  gate_options.forbidden_ports = {other.port};
  for (const char* host : {"127.0.0.1", "localhost", "127.1", "a.test"}) {
    EXPECT_THAT(client(connect(other.at(host))).rest(), HasSubstr("odh's own")) << host;
    EXPECT_THAT(client(connect(origin.at(host))).head(), StartsWith("HTTP/1.1 200")) << host;
  }
  EXPECT_TRUE(other.untouched());
}

TEST_F(Tunnel, StuckLookUpsOfOneGateHoldUpNoOther) {
  std::promise<void> release;
  settings.domains = entries({"*.test", origin.at()});
  proxy_options.look_up = [released = release.get_future().share()](const std::string& name) {
    if (name == "slow.test") released.wait();
    return Addresses{ip("127.0.0.1")};
  };
  std::vector<Peer> stuck;
  while (stuck.size() < 80) stuck.push_back(client(connect(origin.at("slow.test"))));
  const auto second = open_gate();
  const Peer peer = Peer::to(serve(*second));
  peer.send(connect(origin.at("quick.test")));
  EXPECT_THAT(peer.head(), StartsWith("HTTP/1.1 200"));
  release.set_value();
  for (const Peer& waiting : stuck) EXPECT_THAT(waiting.head(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Tunnel, WaitsForAnAnswerAboutAnUnlistedHost) {
  Record<std::function<void(bool, std::string)>> answers;
  gate_options.ask = [&](const std::string&, std::uint16_t, auto answer) {
    answers.add(std::move(answer));
  };
  settings.deny_domains = entries({"denied.test"});
  EXPECT_THAT(client(connect("denied.test:1")).rest(), HasSubstr("deny_domains"));

  const Peer refused = client(connect(other.at()));
  answers.await(0)(false, "it was denied");
  EXPECT_THAT(refused.rest(), HasSubstr("and it was denied"));
  EXPECT_TRUE(other.untouched());

  const Peer allowed = client(connect(other.at()));
  answers.await(1)(true, "");
  allowed.head();
  expect_joined(allowed, other.accept());

  const Peer abandoned = client(connect("a.test:1"));
  const auto too_late = answers.await(2);
  gate.reset();
  proxy.reset();
  too_late(true, "");
  EXPECT_EQ(abandoned.rest(), "");
  EXPECT_THAT(looked_up.all(), IsEmpty());
}

}  // namespace
}  // namespace odh::egress::test
