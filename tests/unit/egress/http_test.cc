#include "egress/fixture.h"

namespace odh::egress::test {
namespace {

constexpr std::string_view kOk = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

class Http : public ProxyTest {
 protected:
  std::string post(const std::string& fields) const {
    return "POST http://" + origin.at() + "/ HTTP/1.1\r\n" + fields + "\r\n\r\n";
  }
  static void expect_ok(const Peer& server, const Peer& peer) {
    server.send(kOk);
    EXPECT_THAT(peer.head(), StartsWith("HTTP/1.1 200 OK"));
    EXPECT_EQ(peer.read(2), "ok");
  }
};

TEST_F(Http, RewritesTheHostAndDropsWhatIsMeantForTheProxy) {
  const Peer peer =
      client("GET HTTP://" + origin.at() + "?q=%2f HTTP/1.1\r\nHost: b.test\r\n" +
             "Proxy-Authorization: x\r\nConnection: Hop\r\nHop: 1\r\nKept: 1\r\n\r\n");
  const Peer server = origin.accept();
  EXPECT_EQ(server.head(), "GET /?q=%2f HTTP/1.1\r\nHost: " + origin.at() +
                               "\r\nKept: 1\r\nConnection: keep-alive\r\n\r\n");
  expect_ok(server, peer);
}

TEST_F(Http, JudgesEachRequestOfAConnection) {
  const Peer peer = client(get(origin.at()) + get(origin.at()) + get(other.at()));
  const Peer server = origin.accept();
  for (int i = 0; i < 2; ++i) {
    server.head();
    expect_ok(server, peer);
  }
  EXPECT_THAT(peer.head(), AllOf(StartsWith("HTTP/1.1 403"), HasSubstr("X-Odh-Reason: odh: ")));
  EXPECT_THAT(peer.rest(), HasSubstr("add \"" + other.at() + "\" to sandbox.domains"));
  EXPECT_EQ(denials.all().at(0).target, other.at());
  EXPECT_EQ(server.rest(), "");
  EXPECT_TRUE(other.untouched());
}

TEST_F(Http, MovesToAnotherServerAndBack) {
  settings.domains = entries({origin.at(), other.at()});
  const Peer peer = client();
  for (const Listener* listener : {&origin, &other, &origin}) {
    peer.send(get(listener->at()));
    const Peer server = listener->accept();
    EXPECT_THAT(server.head(), HasSubstr(listener->at()));
    expect_ok(server, peer);
  }
}

TEST_F(Http, PassesABodyAfterContinue) {
  const Peer peer =
      client(post("Content-Length: 4\r\nConnection: content-length\r\nExpect: 100-continue"));
  const Peer server = origin.accept();
  EXPECT_THAT(server.head(), HasSubstr("Content-Length: 4\r\n"));
  server.send("HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_EQ(peer.head(), "HTTP/1.1 100 Continue\r\n\r\n");
  peer.send("body");
  peer.end();
  EXPECT_EQ(server.read(4), "body");
  expect_ok(server, peer);
}

TEST_F(Http, StreamsChunksBothWays) {
  const Peer peer = client(post("Transfer-Encoding: chunked") + "003;x=y\r\nabc\r\nA\r\n01234");
  const Peer server = origin.accept();
  server.head();
  EXPECT_EQ(server.read(16), "3\r\nabc\r\na\r\n01234");
  peer.send("56789\r\n0\r\nSum: 1\r\n\r\n");
  EXPECT_EQ(server.read(20), "56789\r\n0\r\nSum: 1\r\n\r\n");
  server.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n");
  EXPECT_THAT(peer.head(), HasSubstr("keep-alive"));
  EXPECT_EQ(peer.read(6), "1\r\nx\r\n");
  server.send("0\r\n\r\n");
  EXPECT_EQ(peer.read(5), "0\r\n\r\n");
}

TEST_F(Http, KnowsWhereResponsesEnd) {
  const Peer peer = client("HEAD http://" + origin.at() + "/ HTTP/1.1\r\n\r\n" + get(origin.at()));
  const Peer server = origin.accept();
  server.head();
  server.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n");
  EXPECT_THAT(peer.head(), HasSubstr("Content-Length: 9"));
  server.head();
  server.send("HTTP/1.0 200 OK\r\n\r\nto the end");
  server.end();
  EXPECT_THAT(peer.rest(), EndsWith("Connection: close\r\n\r\nto the end"));
}

TEST_F(Http, DeliversAnAnswerThatComesBeforeTheBody) {
  const Peer peer = client(post("Content-Length: 999999") + "start");
  {
    const Peer server = origin.accept();
    server.head();
    server.send("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n");
  }
  EXPECT_THAT(peer.rest(), AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("Connection: close")));
}

TEST_F(Http, UpgradesOnlyWhenTheServerAgrees) {
  const std::string upgrade = get(origin.at(), "Connection: Upgrade\r\nUpgrade: websocket\r\n");
  const Peer peer = client(upgrade + upgrade);
  const Peer server = origin.accept();
  EXPECT_THAT(server.head(), EndsWith("Upgrade: websocket\r\nConnection: Upgrade\r\n\r\n"));
  expect_ok(server, peer);
  EXPECT_THAT(server.head(), StartsWith("GET / "));
  server.send("HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nhi");
  EXPECT_THAT(peer.head(), HasSubstr("Upgrade: websocket"));
  EXPECT_EQ(peer.read(2), "hi");
  expect_joined(peer, server);
}

TEST_F(Http, RefusesAmbiguousRequests) {
  for (const std::string& request :
       {post("Content-Length: 1\r\nTransfer-Encoding: chunked"),
        post("Content-Length: 1\r\nContent-Length: 1"), post("Content-Length: +1"),
        post("Content-Length: 1, 1"), post("Content-Length : 1"),
        post("Content-Length: 18446744073709551615"), post("Transfer-Encoding: gzip"),
        post("A: b\nContent-Length: 1"), get("user@" + origin.at()), get("127.0.0.1:65616"),
        connect("127.0.0.1"),
        "POST http://" + origin.at() + "/ HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: " + origin.at() + "\r\n\r\n"}) {
    EXPECT_THAT(client(request).rest(), StartsWith("HTTP/1.1 400")) << request;
  }
  EXPECT_THAT(client(post("A: " + std::string(70'000, 'a'))).rest(), StartsWith("HTTP/1.1 431"));
  EXPECT_TRUE(origin.untouched());
}

TEST_F(Http, RefusesMalformedChunks) {
  for (const char* body : {"x\r\n", "-1\r\n", "1;\nx\r\n", "1\r\nab\r\n", "ffffffffffffffff\r\n"}) {
    EXPECT_THAT(client(post("Transfer-Encoding: chunked") + body).rest(),
                StartsWith("HTTP/1.1 400"))
        << body;
  }
}

TEST_F(Http, SaysWhenTheServerFails) {
  const Peer peer = client(get(origin.at()));
  origin.accept().head();
  EXPECT_THAT(peer.rest(), AllOf(StartsWith("HTTP/1.1 502"), HasSubstr("no response from")));
  origin.socket.reset();
  EXPECT_THAT(client(get(origin.at())).rest(), HasSubstr("Connection refused"));
  EXPECT_THAT(denials.all(), IsEmpty());
}

class ThroughUpstream : public Http {
 protected:
  ThroughUpstream() {
    settings.domains = entries({"a.test", "inside.test", origin.at()});
    settings.upstream_proxy = "http://me:pw@" + other.at();
    settings.upstream_bypass = {"inside.test"};
  }
};

TEST_F(ThroughUpstream, SendsRequestsAndTunnelsWithTheLogin) {
  const std::string login = "Proxy-Authorization: Basic bWU6cHc=\r\n";
  const Peer plain = client(get("a.test"));
  const Peer first = other.accept();
  EXPECT_THAT(first.head(), StartsWith("GET http://a.test/ HTTP/1.1\r\nHost: a.test\r\n" + login));
  expect_ok(first, plain);

  const Peer tunnel = client(connect("a.test:443"));
  const Peer second = other.accept();
  EXPECT_EQ(second.head(), "CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n" + login + "\r\n");
  second.send("HTTP/1.1 200 OK\r\n\r\nhello");
  EXPECT_THAT(tunnel.head(), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(tunnel.read(5), "hello");
  expect_joined(tunnel, second);
  EXPECT_THAT(looked_up.all(), IsEmpty());
}

TEST_F(ThroughUpstream, KeepsOurRulesAndLocalTraffic) {
  const Listener odh;
  gate_options.forbidden_ports = {odh.port};
  EXPECT_THAT(client(connect("b.test:443")).rest(), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(client(connect(odh.at("a.test"))).rest(), HasSubstr("odh's own"));
  EXPECT_THAT(client("TRACE http://a.test/ HTTP/1.1\r\n\r\n").rest(), StartsWith("HTTP/1.1 400"));
  EXPECT_EQ(other.accept().rest(), "");
  for (const char* host : {"127.0.0.1", "localhost", "inside.test"}) {
    const Peer peer = client(get(origin.at(host)));
    EXPECT_THAT(origin.accept().head(), Not(HasSubstr("Proxy-Authorization")));
  }
  EXPECT_TRUE(other.untouched());
}

TEST_F(ThroughUpstream, ExplainsARefusedLogin) {
  for (const std::string& request : {get("a.test"), connect("a.test:443")}) {
    const Peer peer = client(request);
    const Peer upstream = other.accept();
    upstream.head();
    upstream.send("HTTP/1.1 407 No\r\nContent-Length: 8\r\n\r\nbWU6cHc=");
    EXPECT_THAT(peer.rest(), AllOf(HasSubstr("sandbox.upstream_proxy"), Not(HasSubstr("bWU6"))));
  }
}

}  // namespace
}  // namespace odh::egress::test
