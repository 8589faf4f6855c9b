#include "access/rules.h"
#include "fixture.h"

namespace odh::gateway {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class GatewayAccess : public GatewayTest {
 protected:
  std::string following(const std::string& link) const {
    return "GET " + link.substr(link.find("/api/"));
  }
  std::string answer(const std::string& request) const { return browser(request).rest(); }
};

TEST(EnvironmentHost, IsAnIdUnderLocalhostWithThePort) {
  EXPECT_EQ(access::environment_of_host("0123456789AB.Localhost:7777", 7777), "0123456789ab");
  EXPECT_EQ(access::environment_of_host("0123456789ab.localhost", 80), "0123456789ab");
  for (const char* host :
       {"", "localhost:7777", "0123456789ab.localhost", "0123456789ab.localhost:1",
        "x.0123456789ab.localhost:7777", "0123456789ab.localhost.example:7777",
        "0123456789a.localhost:7777", "0123456789ab:7777"}) {
    EXPECT_EQ(access::environment_of_host(host, 7777), "") << host;
  }
}

TEST(Codes, LastAMinuteAndNoLongerThanTheToken) {
  Codes codes;
  const access::Secrets before{"one", 1}, after{"two", 1};
  EXPECT_EQ(codes.redeem(codes.issue("a", "/x", before, 0), "a", before, 60'000), "/x");
  EXPECT_FALSE(codes.redeem(codes.issue("a", "/x", before, 0), "a", before, 60'001));
  EXPECT_FALSE(codes.redeem(codes.issue("a", "/x", before, 0), "a", after, 0));
}

TEST_F(GatewayAccess, ALinkWorksOnceAndForItsEnvironment) {
  const std::string link = gateway->link(one, "//example.com/?a", secrets);
  EXPECT_THAT(link, StartsWith("http://" + host(one) + "/api/"));
  EXPECT_THAT(answer(head(following(link), one, "")),
              AllOf(StartsWith("HTTP/1.1 303"), HasSubstr("; HttpOnly; SameSite=Lax"),
                    HasSubstr(secrets.environment_cookie(one)), Not(HasSubstr("Domain")),
                    HasSubstr("Location: http://" + host(one) + "//example.com/?a\r\n")));
  const auto refused = AllOf(StartsWith("HTTP/1.1 401"), Not(HasSubstr("Set-Cookie")));
  EXPECT_THAT(answer(head(following(link), one, "")), refused);
  EXPECT_THAT(answer(head(following(gateway->link(one, "/", secrets)), other, "")), refused);
  EXPECT_THAT(answer(signed_in(following(link))), HasSubstr(kWorkspace));
  EXPECT_FALSE(container_was_called());
  EXPECT_THAT(answer(signed_in("GET " + std::string(kWorkspace))), HasSubstr("/work/session\r\n"));
  for (const char* path : {"", "@example.com", "/a b", "/a\r\nSet-Cookie: b"}) {
    EXPECT_THROW(gateway->link(one, path, secrets), UsageError) << path;
  }
}

TEST_F(GatewayAccess, OnlyItsOwnCookieOpensAnEnvironment) {
  const std::string dashboard = "Cookie: " + secrets.cookie_name() + "=" + secrets.cookie() +
                                "\r\nX-Odh-Key: " + secrets.browser_key() + "\r\n";
  for (const std::string& fields : Strings{"", cookie(other), dashboard}) {
    EXPECT_THAT(answer(head("GET /", one, fields)), StartsWith("HTTP/1.1 401")) << fields;
  }
  EXPECT_FALSE(container_was_called());
  const Peer page = browser(head("GET /", one, cookie(other) + cookie(one)));
  EXPECT_THAT(container().head(), StartsWith("GET / "));
}

TEST_F(GatewayAccess, OtherSitesCanOnlyOpenATab) {
  const auto fetch = [](const std::string& site, const std::string& mode, const std::string& dest) {
    return "Sec-Fetch-Site: " + site + "\r\nSec-Fetch-Mode: " + mode +
           "\r\nSec-Fetch-Dest: " + dest + "\r\n";
  };
  const std::string tab = fetch("cross-site", "navigate", "document");
  for (const std::string& fields : Strings{
           "Origin: http://" + host(other) + "\r\n", "Origin: http://" + one + ".localhost:1\r\n",
           "Origin: " + secrets.origin() + "\r\n", "Origin: null\r\n",
           fetch("same-site", "no-cors", "script"), fetch("same-site", "navigate", "iframe")}) {
    EXPECT_THAT(answer(signed_in("GET /", fields)), StartsWith("HTTP/1.1 403")) << fields;
  }
  EXPECT_THAT(answer(signed_in("POST /", tab)), StartsWith("HTTP/1.1 403"));
  EXPECT_FALSE(container_was_called());
  for (const std::string& fields :
       {tab, "Origin: http://" + host(one) + "\r\n" + fetch("same-origin", "cors", "empty")}) {
    const Peer page = browser(signed_in("GET /", fields));
    EXPECT_THAT(container().head(), HasSubstr(fields));
  }
}

TEST_F(GatewayAccess, EveryRequestOfAConnectionIsJudged) {
  for (const auto& [next, status] : {std::pair{head("GET /", one, ""), "401"},
                                     {head("GET /", other, cookie(other)), "421"},
                                     {signed_in("GET /", "Host: localhost\r\n"), "421"},
                                     {signed_in("GET http://localhost/"), "400"}}) {
    const Peer page = browser(signed_in("GET /") + next);
    const Peer inside = container();
    inside.head();
    inside.send(ok);
    EXPECT_THAT(page.rest(), HasSubstr(std::string("okHTTP/1.1 ") + status));
    EXPECT_EQ(inside.rest(), "");
  }
}

TEST_F(GatewayAccess, ANewTokenEndsStreamsAndCookies) {
  const Peer page = browser(signed_in("GET /event"));
  const Peer inside = container();
  inside.head();
  inside.send("HTTP/1.1 200 OK\r\n\r\n");
  ASSERT_THAT(page.head(), StartsWith("HTTP/1.1 200"));
  token = "second";
  EXPECT_EQ(page.rest() + inside.rest(), "");
  EXPECT_THAT(answer(signed_in("GET /")), StartsWith("HTTP/1.1 401"));
  token = "";
  secrets.token = "";
  EXPECT_THAT(answer(signed_in("GET /")), StartsWith("HTTP/1.1 401"));
}

TEST_F(GatewayAccess, APersonGetsAPageThatSaysWhatToDo) {
  const std::string html = "Accept: text/html,*/*\r\n";
  EXPECT_THAT(answer(head("GET /", down, cookie(down) + html)),
              AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("Refresh: "),
                    HasSubstr("It is &lt;b>starting"), HasSubstr(secrets.origin())));
  EXPECT_THAT(answer(head("GET /", down, cookie(down))), HasSubstr(R"({"error":"it is <b>)"));
  EXPECT_THAT(answer(head("GET /", down, html)),
              AllOf(StartsWith("HTTP/1.1 401"), HasSubstr("<h1>"), Not(HasSubstr("starting"))));
}

}  // namespace
}  // namespace odh::gateway
