#include "egress/rules.h"

#include "egress/fixture.h"
#include "egress/upstream.h"

namespace odh::egress::test {
namespace {

config::Sandbox listing(const Strings& domains, const Strings& denied = {}) {
  return {.domains = entries(domains), .deny_domains = entries(denied)};
}

bool allows(const config::Sandbox& settings, std::string_view host, std::uint16_t port = 443) {
  return judge_host(settings, host, port).allowed;
}

/// Judges an address that a.test resolved to, on a host that has 192.0.2.7 and serves odh on 7777.
Verdict resolved(const config::Sandbox& settings, std::string_view address,
                 std::uint16_t port = 80) {
  return judge_address(settings, *Target::of("a.test", port), ip(address),
                       {{ip("192.0.2.7"), ip("2001:db8::7")}, {7777}});
}

TEST(JudgeHost, MatchesNamesWildcardsAndPorts) {
  const auto settings = listing({"a.test", "*.b.test", "c.test:22"});
  for (const char* host : {"a.test", "A.Test.", "x.b.test", "y.x.b.test"}) {
    EXPECT_TRUE(allows(settings, host)) << host;
  }
  for (const char* host : {"x.a.test", "xa.test", "a.test.x", "b.test", "xb.test", "c.test"}) {
    EXPECT_TRUE(judge_host(settings, host, 443).unlisted) << host;
  }
  EXPECT_TRUE(allows(settings, "c.test", 22));
  EXPECT_TRUE(allows(settings, "c.test", 0));
  EXPECT_FALSE(allows(listing({}), "a.test"));
  EXPECT_TRUE(allows(listing({"*"}), "a.test"));
}

TEST(JudgeHost, DenyWinsAndNamesItsEntry) {
  const auto settings = listing({"*", "x.a.test"}, {"*.a.test", "b.test:22", "192.0.2.1"});
  const Verdict verdict = judge_host(settings, "x.a.test", 443);
  EXPECT_FALSE(verdict.allowed || verdict.unlisted);
  EXPECT_EQ(verdict.rule, "sandbox.deny_domains has \"*.a.test\" (odh.json:3)");
  EXPECT_FALSE(allows(settings, "b.test", 22));
  EXPECT_TRUE(allows(settings, "b.test", 0));
  for (const char* host : {"192.0.2.1", "0xc0000201", "::ffff:192.0.2.1", "[64:ff9b::c000:201]"}) {
    EXPECT_FALSE(allows(settings, host)) << host;
  }
  EXPECT_TRUE(allows(settings, "192.0.2.2"));
}

TEST(JudgeHost, GivesTheEntryThatWouldAllow) {
  EXPECT_THAT(judge_host({}, "a.test", 443).remedy, HasSubstr("\"a.test\" to sandbox.domains"));
  EXPECT_THAT(judge_host({}, "a.test", 22).remedy, HasSubstr("\"a.test:22\""));
  EXPECT_THAT(judge_host({}, "::1", 80).remedy, HasSubstr("\"[::1]:80\""));
}

TEST(JudgeHost, RefusesWhatIsNotOneHost) {
  using namespace std::string_literals;
  for (const std::string& host :
       {""s, "*"s, "*.a.test"s, "a.test:1"s, "x\0.a.test"s, "u@a.test"s, "a..test"s, "1.2.3.4 x"s,
        "1.2.3.4.5"s, "fe80::1%lo"s, "a\r\nb"s}) {
    const Verdict verdict = judge_host(listing({"*"}), host, 80);
    EXPECT_FALSE(verdict.allowed || verdict.unlisted) << host;
  }
}

TEST(JudgeHost, OpensLoopbackOnlyByItsOwnEntry) {
  for (const char* host : {"127.0.0.1", "127.1", "2130706433", "0177.0.0.1", "0x7f.1", "localhost",
                           "a.localhost", "[::ffff:7f00:1]"}) {
    EXPECT_FALSE(allows(listing({"*", "127.0.0.1:81"}), host, 80)) << host;
    EXPECT_TRUE(allows(listing({"127.0.0.1:80"}), host, 80)) << host;
    EXPECT_TRUE(allows({.host_ports = {80}}, host, 80)) << host;
    EXPECT_FALSE(allows(listing({"127.0.0.1"}, {"localhost"}), host, 80)) << host;
  }
  EXPECT_TRUE(allows(listing({"localhost"}), "::1"));
  EXPECT_FALSE(allows(listing({"localhost"}), "127.0.0.2"));
  EXPECT_FALSE(allows(listing({"localhost"}), "0.0.0.0"));
}

TEST(JudgeHost, OnlyLoopbackAmongSensitiveAddressesMayBeAskedAbout) {
  EXPECT_TRUE(judge_host({}, "127.0.0.1", 80).unlisted);
  EXPECT_FALSE(judge_host({}, "169.254.169.254", 80).unlisted);
}

TEST(JudgeAddress, RefusesSensitiveAddressesUnlessListed) {
  for (const char* address : {"127.0.0.1",
                              "127.9.9.9",
                              "::1",
                              "0.0.0.0",
                              "0.1.2.3",
                              "::",
                              "169.254.169.254",
                              "169.254.1.1",
                              "fe80::1",
                              "febf::1",
                              "224.0.0.1",
                              "ff02::1",
                              "255.255.255.255",
                              "100.100.100.200",
                              "168.63.129.16",
                              "fd00:ec2::254",
                              "192.0.2.7",
                              "2001:db8::7",
                              "::ffff:127.0.0.1",
                              "64:ff9b::a9fe:a9fe",
                              "64:ff9b:1::7f00:1",
                              "64:ff9b::192.0.2.7",
                              "2002:7f00:1::",
                              "::127.0.0.1"}) {
    EXPECT_FALSE(resolved(listing({"*", "a.test"}), address).allowed) << address;
    EXPECT_TRUE(resolved(listing({"a.test", address}), address).allowed) << address;
  }
  for (const char* address : {"192.0.2.8", "10.0.0.1", "2001:db8::8", "64:ff9b::192.0.2.8"}) {
    EXPECT_TRUE(resolved(listing({"a.test"}), address).allowed) << address;
    EXPECT_FALSE(resolved(listing({"a.test"}, {address}), address).allowed) << address;
  }
}

TEST(JudgeAddress, NothingOpensAForbiddenPortOfThisHost) {
  for (const char* address : {"127.0.0.1", "127.0.0.2", "::1", "0.0.0.0", "::", "192.0.2.7"}) {
    EXPECT_THAT(resolved(listing({address}), address, 7777).rule, HasSubstr("odh's own"));
  }
  EXPECT_TRUE(resolved(listing({"a.test"}), "192.0.2.8", 7777).allowed);
}

TEST(JudgeAddress, ApprovingANameDoesNotApproveLoopback) {
  EXPECT_FALSE(judge_address({}, *Target::of("a.test", 80), ip("127.0.0.1"), {}, true).allowed);
  EXPECT_TRUE(judge_address({}, *Target::of("localhost", 80), ip("127.0.0.1"), {}, true).allowed);
}

TEST(Loopback, ListsTheOpenPorts) {
  auto settings = listing(
      {"localhost:3", "127.0.0.2:4", "[::1]:5", "a.test:6", "*:7", "127.0.0.1:8"}, {"127.0.0.1:8"});
  settings.host_ports = {9, 3};
  EXPECT_THAT(loopback_ports(settings), ElementsAre(3, 4, 5, 9));
  EXPECT_THAT(loopback_addresses(settings, 4), ElementsAre(ip("127.0.0.2")));
  EXPECT_THAT(loopback_addresses(settings, 9), ElementsAre(ip("127.0.0.1"), ip("::1")));
  EXPECT_FALSE(lists_whole_loopback(settings));
  EXPECT_TRUE(lists_whole_loopback(listing({"localhost"})));
  EXPECT_FALSE(lists_whole_loopback(listing({"127.0.0.1"}, {"localhost"})));
}

TEST(FairShare, LeavesRoomForAnotherGate) {
  EXPECT_EQ(fair_share(10'000, 0, 512), 512);
  EXPECT_EQ(fair_share(100, 0, 512), 50);
  EXPECT_EQ(fair_share(100, 50, 512), 25);
  EXPECT_EQ(fair_share(100, 120, 512), 0);
}

TEST(Upstream, ParsesLoginsAndKeepsThemOutOfErrors) {
  const Upstream upstream = Upstream::parse("http://me:p%40ss@Proxy.test:3128/");
  EXPECT_EQ(upstream.target.text(), "proxy.test:3128");
  EXPECT_EQ(upstream.authorization, "Proxy-Authorization: Basic bWU6cEBzcw==\r\n");
  EXPECT_EQ(Upstream::parse("[::1]:8").target.text(), "[::1]:8");
  for (const char* url : {"socks5://me:secret@a.test", "http://me:secret@a.test:0"}) {
    EXPECT_THAT([&] { Upstream::parse(url); },
                ::testing::ThrowsMessage<Error>(Not(HasSubstr("secret"))));
  }
}

TEST(Upstream, BypassesAsNoProxyDoes) {
  const Target name = *Target::of("x.a.test", 80), address = *Target::of("10.1.2.3", 80);
  for (const char* entry : {"*", "a.test", ".a.test", "*.a.test", "x.a.test:80"}) {
    EXPECT_TRUE(bypasses(entry, name)) << entry;
  }
  for (const char* entry : {"", "est", "*.x.a.test", "a.test:81", "10.0.0.0/8"}) {
    EXPECT_FALSE(bypasses(entry, name)) << entry;
  }
  EXPECT_TRUE(bypasses("10.0.0.0/8", address));
  EXPECT_FALSE(bypasses("10.0.0.0/16", address));
}

}  // namespace
}  // namespace odh::egress::test
