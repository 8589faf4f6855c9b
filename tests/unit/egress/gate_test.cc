#include "base/system.h"
#include "egress/fixture.h"

namespace odh::egress::test {
namespace {

using Gates = ProxyTest;

TEST_F(Gates, CloseEverythingWhenTheyEnd) {
  const Peer idle = client(), peer = client(connect(origin.at())), server = origin.accept();
  peer.head();
  const std::uint16_t port = peer_port(peer.fd());
  gate.reset();
  for (const Peer* end : {&idle, &peer, &server}) EXPECT_EQ(end->rest(), "");
  EXPECT_THROW(Peer::to(port), SystemError);
}

TEST_F(Gates, FreeThePlaceOfAClientThatResetsWhileItWaits) {
  Record<bool> asked;
  gate_options.ask = [&](const std::string&, std::uint16_t, const auto&) { asked.add(true); };
  proxy_options.connections_per_gate = 1;
  {
    // Closing with the answer to the greeting unread resets the connection.
    const Peer peer =
        client(std::string("\5\1\0\5\1\0\3\6"
                           "a.test\0\1",
                           16));
    asked.await(0);
  }
  std::string head;
  for (int i = 0; i < 500 && !head.starts_with("HTTP/1.1 200"); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    head = client(connect(origin.at())).head();
  }
  EXPECT_THAT(head, StartsWith("HTTP/1.1 200"));
}

TEST_F(Gates, GiveUpOnSlowClients) {
  proxy_options.handshake_ms = 30;
  EXPECT_THAT(client().rest(), StartsWith("HTTP/1.1 408"));
  EXPECT_THAT(client("GET http://").rest(), StartsWith("HTTP/1.1 408"));
  EXPECT_EQ(client("\5\1").rest(), "");
}

TEST_F(Gates, HaveTheirOwnConnectionLimits) {
  proxy_options.connections_per_gate = 2;
  const Peer first = client(), second = client();
  EXPECT_THAT(client().head(), StartsWith("HTTP/1.1 503"));
  EXPECT_EQ(denials.all().at(0).kind, "limit");

  const auto another = open_gate();
  const Peer peer = Peer::to(serve(*another));
  peer.send(connect(origin.at()));
  EXPECT_THAT(peer.head(), StartsWith("HTTP/1.1 200"));

  first.end();
  first.rest();
  std::string head;
  for (int i = 0; i < 1000 && !head.starts_with("HTTP/1.1 200"); ++i)
    head = client(connect(origin.at())).head();
  EXPECT_THAT(head, StartsWith("HTTP/1.1 200"));
}

TEST_F(Gates, JoinHostPortsThatAreOpen) {
  constexpr bool kHasOneV4Loopback = kSystem == System::macos;
  const Listener listed(kHasOneV4Loopback ? "::1" : "127.0.0.2"), odh;
  settings.domains = entries({listed.at(kHasOneV4Loopback ? "[::1]" : "127.0.0.2")});
  settings.host_ports = {origin.port, odh.port};
  gate_options.forbidden_ports = {odh.port};
  gate = open_gate();
  const auto dial = [&](const Listener& host) {
    Listener inside;
    gate->serve_host_port(std::move(inside.socket), host.port);
    return Peer::to(inside.port);
  };
  for (const Listener* open : {&listed, &std::as_const(origin)}) {
    const Peer peer = dial(*open);
    expect_joined(peer, open->accept());
  }
  for (const Listener* closed : {&odh, &std::as_const(other)}) {
    EXPECT_EQ(dial(*closed).rest(), "");
    EXPECT_TRUE(closed->untouched());
  }
  EXPECT_EQ(denials.all().size(), 2);
}

}  // namespace
}  // namespace odh::egress::test
