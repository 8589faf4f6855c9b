#include "config/host_pattern.h"
#include "config/reading.h"

namespace odh::config::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string sandbox_refusal(const std::string& key, const std::string& value) {
  return refusal([&] { json("{\"sandbox\": {\n\"" + key + "\": " + value + "}}"); });
}

TEST(HostPattern, HasOneSpelling) {
  const std::pair<const char*, const char*> cases[] = {{"*", "*"},
                                                       {"*:443", "*:443"},
                                                       {"Git.Example.COM.", "git.example.com"},
                                                       {"*.A.com.:8443", "*.a.com:8443"},
                                                       {"127.0.0.1:5432", "127.0.0.1:5432"},
                                                       {"0:0:0:0:0:0:0:1", "[::1]"},
                                                       {"[2001:DB8:0::1]:80", "[2001:db8::1]:80"},
                                                       {"my_host", "my_host"}};
  for (const auto& [typed, normal] : cases) {
    EXPECT_EQ(parse_host_pattern(typed).text(), normal);
    EXPECT_EQ(parse_host_pattern(normal), parse_host_pattern(typed));
  }
  EXPECT_EQ(parse_host_pattern("*.a.com:1"),
            (HostPattern{HostPattern::Kind::subdomains, "a.com", 1}));
}

TEST(HostPattern, RefusesWhatWouldNeverMatch) {
  for (const char* text :
       {"",           ".",       "*.",          "a..com",      ".a.com",       "a*.com",
        "*.*.com",    "a.com:",  "a.com:0",     "a.com:65536", "a.com:http",   "a.com/x",
        "10.0.0.0/8", "127.1",   "0x7f000001",  "1.2.3.256",   "*.1.2.3.4",    "[a.com]",
        "[::1",       "u@a.com", "a.com b.com", "bücher.de",   "https://a.com"}) {
    EXPECT_THROW(parse_host_pattern(text), Error) << text;
  }
}

TEST(Values, AreTheDefaultsWithoutAFile) {
  Sandbox sandbox = ini("").sandbox;
  EXPECT_EQ(values(sandbox.domains), default_policy().at("domains").as_strings());
  EXPECT_EQ(values(sandbox.env_whitelist), default_policy().at("env_whitelist").as_strings());
  for (const Entry& entry : sandbox.domains) {
    EXPECT_EQ(parse_host_pattern(entry.value).text(), entry.value);
  }
  sandbox.domains = sandbox.env_whitelist = {};
  EXPECT_EQ(sandbox, Sandbox());
}

TEST(Values, ReachTheirMembers) {
  const Config config = json(R"({"$schema": "odh.schema.json", "server": {"port": 81},
    "plugins": {"dirs": ["p", "~/q"], "sandbox": "A", "runtime": "b", "approval": []},
    "sandbox": {"enabled": false, "allow_read": ["r"], "allow_write": ["w"], "deny_read": ["dr"],
      "deny_write": ["dw"], "deny_workspace_patterns": ["*.p"], "deny_binaries": ["aws"],
      "env_whitelist": ["X_*"], "domains": [], "deny_domains": ["D.com"],
      "unlisted_domains": "ask", "host_ports": [1, 1], "expose_ports": [2], "on_failure": "run",
      "allow_unix_sockets": ["/s"], "accept_unenforced": ["u"], "upstream_bypass": [".x"],
      "upstream_proxy": "http://p:3/",
      "limits": {"wall_seconds": 0.5, "memory_mb": 6, "processes": 7}},
    "plugin": {"hook": {"any": [1, {"b": null}]}}})");
  const auto at = [](const char* value, int line) {
    return Entries{{value, "/etc/odh/c.json:" + std::to_string(line)}};
  };
  EXPECT_EQ(config.sandbox, (Sandbox{false,
                                     at("r", 3),
                                     at("w", 3),
                                     at("dr", 3),
                                     at("dw", 4),
                                     at("/s", 7),
                                     at("*.p", 4),
                                     at("aws", 4),
                                     at("X_*", 5),
                                     {},
                                     at("d.com", 5),
                                     true,
                                     {1},
                                     {2},
                                     at("u", 7),
                                     true,
                                     "http://p:3",
                                     {".x"},
                                     {0.5, 6, 7},
                                     "sandbox.enabled is false in /etc/odh/c.json:3"}));
  EXPECT_EQ(config.port, 81);
  EXPECT_THAT(config.plugins.dirs, ElementsAre("/etc/odh/p", "/home/u/q"));
  EXPECT_THAT(config.plugins.sandbox, ElementsAre("a"));
  EXPECT_EQ(config.plugins.runtime, "b");
  EXPECT_TRUE(config.plugins.approval.empty());
  EXPECT_EQ(config.plugin.at("hook").dump(), R"({"any":[1,{"b":null}]})");
}

TEST(Values, SpliceTheDefaultsInPlace) {
  const Entries domains =
      ini("[sandbox]\ndomains = a.com, @defaults\ndomains = b.com").sandbox.domains;
  ASSERT_EQ(domains.size(), ini("").sandbox.domains.size() + 2);
  EXPECT_EQ(domains.front(), (Entry{"a.com", "/etc/odh/c.ini:2"}));
  EXPECT_EQ(domains[1].origin, "default");
  EXPECT_EQ(domains.back(), (Entry{"b.com", "/etc/odh/c.ini:3"}));
}

TEST(Values, NormalisePathsAndPatterns) {
  const Sandbox sandbox = ini("[sandbox]\n"
                              "deny_read = ~, ~/a/, !~/.npmrc, /a//b/../c, ./d/, ../e, ., a/[id]\n"
                              "deny_read = @defaults, ./!f\n"
                              "deny_workspace_patterns = *.{pem,key}, !./x, \\[a, {{b}}/")
                              .sandbox;
  EXPECT_THAT(values(sandbox.deny_read), ElementsAre("/home/u", "/home/u/a", "!/home/u/.npmrc",
                                                     "/a/c", "d", "../e", ".", "a/[id]", "./!f"));
  EXPECT_THAT(values(sandbox.deny_workspace_patterns),
              ElementsAre("*.pem", "*.key", "!/x", "\\[a", "{{b}}/"));
}

TEST(Values, AreRefusedWithTheLineAndTheRemedy) {
  const char* const cases[][3] = {
      {"deny_read", R"(["**/*.pem"])", "deny_workspace_patterns"},
      {"deny_read", R"(["$HOME/x"])", "Write ~"},
      {"deny_read", R"(["~root/x"])", "whole path"},
      {"deny_read", R"([""])", "empty"},
      {"deny_read", R"(["a\u0000b"])", "invisible"},
      {"deny_read", R"(["a "])", "space"},
      {"deny_read", R"("a")", "must be a list"},
      {"deny_read", "null", "must be a list"},
      {"deny_read", "[1]", "must be a string"},
      {"deny_workspace_patterns", R"(["../x"])", "deny_read"},
      {"deny_workspace_patterns", R"(["a[b"])", "not closed"},
      {"deny_workspace_patterns", R"(["!"])", "matches nothing"},
      {"deny_workspace_patterns", R"(["{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"])", "64 alternatives"},
      {"deny_binaries", R"(["git push"])", "no arguments"},
      {"deny_binaries", R"(["bin/x"])", "absolute path"},
      {"env_whitelist", R"(["A=b"])", "no $ or value"},
      {"env_whitelist", R"(["*_KEY"])", "final *"},
      {"domains", R"(["https://a.com"])", "only its host"},
      {"deny_domains", R"(["@defaults"])", "not a host name"},
      {"host_ports", "[65536]", "from 1 to 65535"},
      {"host_ports", "[1.5]", "whole number"},
      {"enabled", R"("false")", "true or false"},
      {"on_failure", R"("warn")", R"("refuse" or "run")"},
      {"limits", R"({"memory_mb": -1})", "from 0 to"},
      {"limits", "5", "must be a section"},
      {"limits.processes", "5", "one object inside another"},
      {"upstream_proxy", R"("socks5://p:1")", "http://host:port"},
      {"domain", "[]", R"(nearest known key is "sandbox.domains")"},
      {"denyRead", "[]", R"(nearest known key is "sandbox.deny_read")"},
      {"memory_mb", "1", R"(nearest known key is "sandbox.limits.memory_mb")"}};
  for (const auto& [key, value, advice] : cases) {
    EXPECT_THAT(sandbox_refusal(key, value),
                AllOf(StartsWith("/etc/odh/c.json:2: "), HasSubstr(advice)));
  }
  for (const char* list : {"", "auto, a"}) {
    EXPECT_THAT(refusal([&] { ini(std::string("plugins.sandbox =") + list); }), HasSubstr("alone"));
  }
}

TEST(Values, TakeTheUpstreamProxyFromTheCaller) {
  const Strings env = {"http_proxy=http://b:2", "https_proxy=a:1/", "no_proxy=.A.com, 10.0.0.0/8"};
  EXPECT_EQ(ini("", env).sandbox.upstream_proxy, "http://a:1");
  EXPECT_THAT(ini("", env).sandbox.upstream_bypass, ElementsAre(".a.com", "10.0.0.0/8"));
  EXPECT_EQ(ini("sandbox.upstream_proxy =", env).sandbox.upstream_proxy, "");
  EXPECT_EQ(ini("sandbox.upstream_proxy = http://c:3", env).sandbox.upstream_proxy, "http://c:3");
}

TEST(Values, NeverShowASecret) {
  const Config config =
      ini("sandbox.upstream_proxy = http://me:hunter2@x@p:1\n"
          "[plugin.hook]\nsecret = hunter2\nurl = https://hunter2@a.com\nauth.value = hunter2");
  EXPECT_EQ(config.sandbox.upstream_proxy, "http://me:hunter2@x@p:1");
  EXPECT_EQ(config.plugin.at("hook").at("secret").as_string(), "hunter2");
  for (const Setting& it : config.settings) EXPECT_THAT(it.value.dump(), Not(HasSubstr("hunter2")));
  EXPECT_THAT(sandbox_refusal("upstream_proxy", R"("me:hunter2@p")"), HasSubstr("me:***@p"));
}

}  // namespace
}  // namespace odh::config::testing
