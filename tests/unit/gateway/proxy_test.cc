#include <thread>

#include "fixture.h"

namespace odh::gateway {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using GatewayProxy = GatewayTest;

TEST_F(GatewayProxy, AContainerGetsItsPasswordAndNoneOfTheBrowsers) {
  const Peer page =
      browser(signed_in("GET /a/../%2f?b",
                        "cookie: secret=1\r\nAuthorization: Bearer secret\r\n"
                        "X-Odh-Key: secret\r\nConnection: authorization\r\nX-A: b\r\n"));
  EXPECT_EQ(container().head(), head("GET /a/../%2f?b", one,
                                     "X-A: b\r\nAuthorization: Basic inner\r\n"
                                     "Connection: keep-alive\r\n"));
}

TEST_F(GatewayProxy, AResponseReachesNoFurtherThanItsOrigin) {
  const Peer page = browser(signed_in("GET /"));
  const Peer inside = container();
  const std::string fields =
      "Set-Cookie: harm=1; Domain=localhost\r\nClear-Site-Data: harm\r\nAlt-Svc: harm\r\n"
      "access-control-allow-origin: harm\r\nCross-Origin-Opener-Policy: harm\r\n"
      "WWW-Authenticate: harm\r\nConnection: content-security-policy\r\n"
      "Content-Security-Policy: frame-ancestors *\r\nX-Next-Cursor: 1\r\n";
  inside.send("HTTP/1.1 103 Hints\r\n" + fields + "\r\nHTTP/1.1 200 OK\r\n" + fields + "\r\n");
  for (const char* status : {"HTTP/1.1 103", "HTTP/1.1 200"}) {
    EXPECT_THAT(page.head(),
                AllOf(StartsWith(status), Not(HasSubstr("harm")), HasSubstr("X-Next-Cursor: 1"),
                      HasSubstr("frame-ancestors *"), HasSubstr("frame-ancestors 'self'"),
                      HasSubstr("Opener-Policy: same-origin")));
  }
}

TEST_F(GatewayProxy, AResponseThatLeavesDoubtIsNotPassedOn) {
  for (const char* response :
       {"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
        "HTTP/1.1 200 OK\r\nX-A: b\nSet-Cookie: c\r\n\r\n", "HTTP/1.1 101 Unasked\r\n\r\n",
        "HTTP/1.1 099 Odd\r\nContent-Length: 9\r\n\r\n", "nonsense\r\n\r\n"}) {
    const Peer page = browser(signed_in("GET /", "Connection: Upgrade\r\nUpgrade: h2c\r\n"));
    const Peer inside = container();
    EXPECT_THAT(inside.head(), Not(HasSubstr("h2c")));
    inside.send(response);
    EXPECT_THAT(page.rest(), StartsWith("HTTP/1.1 502")) << response;
  }
}

TEST_F(GatewayProxy, TheBodyOfA205CannotPassForTheNextResponse) {
  for (const auto& [framing, connection] :
       {std::pair{"Content-Length: 0", "keep-alive"}, std::pair{"Content-Length: 99", "close"},
        std::pair{"Transfer-Encoding: chunked", "close"}}) {
    const Peer page = browser(signed_in("GET /"));
    const Peer inside = container();
    inside.send(std::string("HTTP/1.1 205 Reset\r\n") + framing + "\r\n\r\n");
    EXPECT_THAT(page.head(), HasSubstr(std::string("Connection: ") + connection)) << framing;
  }
}

TEST_F(GatewayProxy, AConnectionIsUsedAgainUnlessItSaidTooMuch) {
  const Peer page = browser(signed_in("GET /1"));
  const Peer inside = container();
  for (const std::string& response : {ok, ok + "HTTP/1.1 200 OK\r\nSet-Cookie: a\r\n\r\n"}) {
    EXPECT_THAT(inside.head(), StartsWith("GET /1"));
    inside.send(response);
    page.head();
    EXPECT_EQ(page.read(2), "ok");
    page.send(signed_in("GET /1"));
  }
  const Peer fresh = container();
  fresh.send(ok);
  EXPECT_THAT(page.head(), AllOf(HasSubstr("Content-Length: 2"), Not(HasSubstr("Cookie"))));
}

TEST_F(GatewayProxy, LargeBodiesPassBothWays) {
  std::string body;
  while (body.size() < 16 << 20) body += std::to_string(body.size());
  const std::string length = "Content-Length: " + std::to_string(body.size()) + "\r\n";
  const Peer page = browser(signed_in("PUT /", length) + body.substr(0, 100));
  const Peer inside = container();
  const std::jthread upload([&] { page.send(body.substr(100)); });
  inside.head();
  EXPECT_TRUE(inside.read(body.size()) == body);
  const std::jthread download([&] { inside.send("HTTP/1.1 200 OK\r\n" + length + "\r\n" + body); });
  page.head();
  EXPECT_TRUE(page.read(body.size()) == body);
}

TEST_F(GatewayProxy, ChunksPassAsTheyComeAndAStreamEndsWithItsReader) {
  const std::string chunked = "Transfer-Encoding: chunked\r\n", chunk = "1\r\nx\r\n";
  std::optional page = browser(signed_in("POST /", chunked) + chunk + "0\r\n\r\n");
  const Peer inside = container();
  inside.head();
  EXPECT_EQ(inside.head(), chunk + "0\r\n\r\n");
  inside.send("HTTP/1.1 200 OK\r\n" + chunked + "\r\n");
  page->head();
  inside.send(chunk);
  EXPECT_EQ(page->read(chunk.size()), chunk);
  page.reset();
  EXPECT_EQ(inside.rest(), "");
}

TEST_F(GatewayProxy, AWebSocketIsATunnel) {
  const std::string upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n";
  const Peer page = browser(signed_in("GET /pty", upgrade));
  const Peer inside = container();
  EXPECT_THAT(inside.head(), AllOf(HasSubstr("Upgrade: websocket"), HasSubstr("Basic inner")));
  inside.send("HTTP/1.1 101 Yes\r\nSet-Cookie: a\r\n" + upgrade + "\r\nfirst");
  EXPECT_THAT(page.head(), AllOf(HasSubstr("Connection: Upgrade"), Not(HasSubstr("Cookie"))));
  EXPECT_EQ(page.read(5), "first");
  page.send("second");
  page.end();
  EXPECT_EQ(inside.rest(), "second");
}

TEST_F(GatewayProxy, AStalledContainerUsesUpOnlyItsOwnConnections) {
  std::vector<Peer> held;
  for (int count = 0; count < Upstreams::kMostConnections; ++count) {
    held.push_back(browser(signed_in("GET /")));
    held.push_back(container());
  }
  EXPECT_THAT(browser(signed_in("GET /")).rest(), StartsWith("HTTP/1.1 503"));
  const Peer neighbour = browser(head("GET /", other, cookie(other)));
  EXPECT_THAT(container().head(), HasSubstr(host(other)));

  held[0].end();
  held[1].rest();
  const Peer later = browser(signed_in("GET /later"));
  EXPECT_THAT(container().head(), StartsWith("GET /later"));
}

}  // namespace
}  // namespace odh::gateway
