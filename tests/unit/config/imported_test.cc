#include "config/bash_sandbox.h"
#include "config/layers.h"
#include "config/load.h"
#include "config/overrides.h"
#include "config/reading.h"
#include "scratch.h"

namespace odh::config::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Srt : public ::testing::Test {
 protected:
  Config with(const std::string& text) const {
    home.write(".srt-settings.json", text);
    return load(env, "", "/");
  }
  Config files(const std::string& keys) const { return with(R"({"filesystem":{)" + keys + "}}"); }
  Config network(const std::string& keys) const { return with(R"({"network":{)" + keys + "}}"); }

  odh::testing::Scratch home;
  Environment env{{"HOME=" + home.path()}};
};

TEST_F(Srt, AppliesUnlessTheConfigHasASandboxSection) {
  const std::string text = "{\"network\":\n{\"allowedDomains\":[\"A.com\"]}}";
  EXPECT_THAT(with(text).sandbox.domains,
              ElementsAre(Entry{"a.com", home.path(".srt-settings.json:2")}));
  home.write(".config/opendevhub/odh.ini", "[server]\nport = 1");
  EXPECT_THAT(values(with(text).sandbox.domains), ElementsAre("a.com"));
  home.write(".config/opendevhub/odh.ini", "[sandbox]");
  EXPECT_THAT(values(with(text).sandbox.domains), Contains("github.com"));
  EXPECT_THAT(with("broken").notices, ElementsAre(HasSubstr("is not used")));
}

TEST_F(Srt, TheVariableReplacesTheFileAndLiesOverTheConfig) {
  env.set("OPENCODE_SANDBOX_CONFIG", R"({"filesystem":{"denyRead":["b"]}})");
  EXPECT_TRUE(with(R"({"disabled":true})").sandbox.enabled);
  home.write(".config/opendevhub/odh.ini", "sandbox.deny_read = a");
  const Entries denied = with("{}").sandbox.deny_read;
  EXPECT_THAT(values(denied), ElementsAre("a", "b"));
  EXPECT_EQ(denied[1].origin, "environment (OPENCODE_SANDBOX_CONFIG)");
  env.set("OPENCODE_SANDBOX_CONFIG", "{");
  EXPECT_THAT(refusal([&] { with("{}"); }), HasSubstr("OPENCODE_SANDBOX_CONFIG"));
}

TEST_F(Srt, SwitchedOffNamesItsCause) {
  const Sandbox off = with(R"({"disabled":true})").sandbox;
  EXPECT_FALSE(off.enabled);
  EXPECT_THAT(off.off_because, HasSubstr(".srt-settings.json:1"));
  env.set("OPENCODE_DISABLE_SANDBOX", "1");
  EXPECT_THAT(notices_of(with("{}")), ElementsAre(HasSubstr("OPENCODE_DISABLE_SANDBOX is set")));
  env.set("OPENCODE_DISABLE_SANDBOX", "0");
  EXPECT_THAT(notices_of(with("{}")), IsEmpty());
  env.set("OPENCODE_DISABLE_SANDBOX", "maybe");
  EXPECT_THAT(notices_of(with("{}")), ElementsAre(HasSubstr("stays on")));
}

TEST_F(Srt, TranslatesPaths) {
  const Sandbox got =
      files(R"("denyRead":["~/a/**", "./b/", "!c", "**/*.key", "*.pem", "./d/*.{x,y}", "e",
                           {"path":"/x/[1]*","literal":true}],
               "allowRead":["e"], "allowWrite":[".", "/srv/**"])")
          .sandbox;
  const std::string root(root_of(home.path()));
  EXPECT_THAT(values(got.deny_read), ElementsAre(home.path("a"), "b", "./!c", root + "x/[1]*"));
  EXPECT_THAT(values(got.deny_workspace_patterns),
              ElementsAre("**/*.key", "/*.pem", "/d/*.x", "/d/*.y"));
  EXPECT_THAT(values(got.allow_write), ElementsAre(".", root + "srv"));
}

TEST_F(Srt, ADeniedFolderHidesTheToolchainsInIt) {
  EXPECT_THAT(values(files(R"("denyRead":["~/.config"])").sandbox.deny_read),
              Contains(home.path(".config/git")));
}

TEST_F(Srt, GlobsOutsideTheWorkspaceAreNeverStale) {
  home.write(".srt-settings.json", R"({"filesystem":{"denyRead":["~/keys/**/id_*"]}})");
  const std::string first = home.write("keys/id_a");
  home.write("keys/other");
  Cache cache;
  const auto before = cache.get(env, "", "/");
  EXPECT_THAT(values(before->sandbox.deny_read), ElementsAre(first));
  EXPECT_EQ(cache.get(env, "", "/"), before);
  const std::string second = home.write("keys/old/id_b");
  EXPECT_THAT(values(cache.get(env, "", "/")->sandbox.deny_read), ElementsAre(first, second));
  home.write(".srt-settings.json", "{}");
  EXPECT_THAT(cache.get(env, "", "/")->sandbox.deny_read, IsEmpty());
}

TEST_F(Srt, AWriteGlobAlsoStopsNewMatches) {
  const std::string match = home.write("d/a.lock");
  const Config got = files(R"("denyWrite":["~/d/*.lock", "*.lock"])");
  EXPECT_THAT(values(got.sandbox.deny_write), ElementsAre(match, home.path("d")));
  EXPECT_THAT(values(got.sandbox.final_write_denials), ElementsAre(match));
  EXPECT_THAT(values(got.sandbox.deny_workspace_patterns), ElementsAre("/*.lock"));
  EXPECT_EQ(got.notices.size(), 2U);
}

TEST_F(Srt, ADenialThatCannotBeExpressedRefuses) {
  for (int n = 0; n <= 2000; ++n) home.write("many/" + std::to_string(n));
  for (const char* keys : {R"("denyRead":["~/**/.env"])", R"("denyWrite":["../*.c"])",
                           R"("denyRead":[7])", R"("denyRead":["$HOME/x"])"}) {
    EXPECT_THAT(refusal([&] { files(keys); }), HasSubstr("cannot enforce")) << keys;
  }
  EXPECT_THAT(refusal([&] { files(R"("denyRead":"a")"); }), HasSubstr("must be a list"));
  EXPECT_THAT(refusal([&] { network(R"("deniedResolvedAddresses":["192.0.2.0/24"])"); }),
              HasSubstr("cannot enforce"));
}

TEST_F(Srt, TranslatesTheNetwork) {
  const Sandbox got = network(R"("allowedDomains":[], "deniedDomains":["*:22"],
      "deniedResolvedAddresses":["192.0.2.1/32"], "denyWrite":["a.com/api/*"],
      "allowLocalPorts":[5432], "parentProxy":{"https":"http://p:1","noProxy":"a, b"})")
                          .sandbox;
  EXPECT_THAT(got.domains, IsEmpty());
  EXPECT_THAT(values(got.deny_domains), ElementsAre("*:22", "192.0.2.1", "a.com"));
  EXPECT_THAT(got.host_ports, ElementsAre(5432));
  EXPECT_EQ(got.upstream_proxy, "http://p:1");
  EXPECT_THAT(got.upstream_bypass, ElementsAre("a", "b"));
}

TEST_F(Srt, HidesCredentials) {
  const Config got = with(R"({"credentials":{"envVars":[{"name":"CC","mode":"deny"}],
                              "files":[{"path":"~/t","mode":"mask"}]}})");
  EXPECT_THAT(values(got.sandbox.env_whitelist), Not(Contains("CC")));
  EXPECT_THAT(values(got.sandbox.env_whitelist), Contains("CXX"));
  EXPECT_THAT(values(got.sandbox.deny_read), ElementsAre(home.path("t")));
  EXPECT_THAT(got.notices, ElementsAre(HasSubstr("credentials.files")));
}

TEST_F(Srt, NamesWhatIsNotHonoured) {
  const Config got = with(R"({"allowPty":true, "network":{"tlsTerminate":{}},
                              "filesystem":{"allowWrite":[".", "src/*.c"]}})");
  EXPECT_THAT(got.notices, ElementsAre(HasSubstr("\"src/*.c\" is not honoured"),
                                       HasSubstr("allowPty is not honoured"),
                                       HasSubstr("network.tlsTerminate is not honoured")));
  EXPECT_THAT(values(got.sandbox.allow_write), ElementsAre("."));
}

TEST(McpServers, HaveTheirOwnSectionsInBothFormats) {
  const Config a = json(R"({"sandbox":{"deny_read":["a"],"domains":["a.com"]},
      "mcp":{"Docs":{"deny_read":["b"],"domains":[],"limits":{"processes":5}}}})");
  const Config b =
      ini("[sandbox]\ndeny_read = a\ndomains = a.com\n"
          "[mcp.Docs]\ndeny_read = b\ndomains =\nlimits.processes = 5");
  EXPECT_EQ(meaning(a), meaning(b));
  EXPECT_FALSE(for_mcp_server(b, "other"));
  const Sandbox own = for_mcp_server(b, "docs").value().sandbox;
  EXPECT_THAT(values(own.deny_read), ElementsAre("a", "b"));
  EXPECT_THAT(own.domains, IsEmpty());
  EXPECT_EQ(own.limits.processes, 5);
  EXPECT_THAT(values(b.sandbox.deny_read), ElementsAre("a"));
  EXPECT_THAT(refusal([] { json(R"({"mcp":{"x":{"domain":[]}}})"); }), HasSubstr("unknown key"));
}

const Source kOpenCode{"/o/opencode.json", "/home/u"};

TEST(BashSandbox, LiesOverTheConfigAndUnderTheEnvironment) {
  const Json block = parse_json(R"({"enabled":true, "provider":"srt", "domains":[],
                                    "deny_binaries":["aws"], "color":1})");
  Config base = ini("sandbox.deny_binaries = docker");
  Config got = with_bash_sandbox(base, block, kOpenCode);
  EXPECT_THAT(got.plugins.sandbox, ElementsAre("srt"));
  EXPECT_THAT(got.sandbox.domains, IsEmpty());
  EXPECT_THAT(values(got.sandbox.deny_binaries), ElementsAre("docker", "aws"));
  EXPECT_THAT(got.notices, ElementsAre(HasSubstr("bash_sandbox.color")));

  apply_overrides(base, Environment({"OLS_SANDBOX=nono", "OPENCODE_DISABLE_SANDBOX=1"}), "/");
  got = with_bash_sandbox(base, block, kOpenCode);
  EXPECT_THAT(got.plugins.sandbox, ElementsAre("nono"));
  EXPECT_FALSE(got.sandbox.enabled);
}

TEST(BashSandbox, FromAProjectSetsOnlySandboxKeys) {
  const ProjectFile project =
      bash_sandbox_as_project(parse_json(R"({"enabled":false, "provider":"srt"})"), kOpenCode);
  EXPECT_TRUE(project.sets("sandbox.enabled"));
  EXPECT_EQ(project.settings.size(), 1U);
  EXPECT_FALSE(project.sandbox.enabled);
}

TEST(PluginOptions, ChooseTheBackendUnlessVariablesDo) {
  Config base = ini("");
  Config got = with_backend(base, "fence", "./p.json", kOpenCode);
  EXPECT_THAT(got.plugins.sandbox, ElementsAre("fence"));
  EXPECT_EQ(got.profile_folder + " " + got.profile, "/o ./p.json");
  apply_overrides(base, Environment({"OLS_SANDBOX=nono", "OLS_PROFILE=q"}), "/w");
  got = with_backend(base, "fence", "./p.json", kOpenCode);
  EXPECT_THAT(got.plugins.sandbox, ElementsAre("nono"));
  EXPECT_EQ(got.profile_folder + " " + got.profile, "/w q");
}

}  // namespace
}  // namespace odh::config::testing
