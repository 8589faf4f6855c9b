#include <gmock/gmock.h>

#include "srt-win/plan.h"

namespace odh::sandbox::srt_win {
namespace {

using enum sdk::Access;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char* kProgram = R"(C:\a b\srt-win.exe)";
constexpr const char* kCapabilities = R"(["read-deny-except","kept-grant-holders","exec-holder"])";

Installation current(const std::string& wfp = R"({"state":"installed"})",
                     const std::string& names = kCapabilities,
                     const std::string& has_password = "true") {
  return examine(kProgram, [&](const sdk::Strings& argv) {
    EXPECT_THAT(argv, ElementsAre(kProgram, "status"));
    return sdk::Outcome{.out = R"({"user":{"user":{"exists":true,"sid":"S-1"},"cred_present":)" +
                               has_password + R"(,"capabilities":)" + names + R"(},"wfp":)" + wfp +
                               "}"};
  });
}

Installation older(const std::string& group = "ready", const std::string& wfp = "installed") {
  return examine(kProgram, [&](const sdk::Strings& argv) -> sdk::Outcome {
    if (argv.size() < 3 || argv[2] != "status") return {.status = 2, .err = "unknown subcommand"};
    return {.out = R"({"state":")" + (argv[1] == "group" ? group : wfp) + "\"}\r\n"};
  });
}

sdk::SandboxRequest request() {
  return {.paths = {{"C:/Users/me/.cache", hidden},
                    {"C:/Users/me/temp", write},
                    {"C:/Users/me/tools", read},
                    {"C:/Users/me/tools/key", hidden},
                    {"C:/Windows", read},
                    {"C:/w", write},
                    {"C:/w/.env", hidden},
                    {"C:/w/.git/hooks", read},
                    {"D:/data", hidden},
                    {"D:/data/open", read},
                    {"D:/run", read}},
          .argv = {"C:/shim.exe", "join"},
          .private_folder = "D:/run",
          .env = {"TOKEN=secret", R"(Temp=C:\Users\me\Temp)"},
          .caller_pid = 7};
}

sdk::LaunchPlan planned(const Installation& found, const sdk::SandboxRequest& asked = request()) {
  return plan_for(found, asked, R"(c:\users\me)");
}

TEST(SrtWin, TellsTheGenerationsApart) {
  EXPECT_EQ(current().generation, Generation::user);
  EXPECT_EQ(older().generation, Generation::group);
  const std::string both = R"({"user":{},"state":"ready"})";
  for (const sdk::Outcome& answer : {sdk::Outcome{.out = "srt-win 0.0.1"},
                                     {.out = "[]"},
                                     {.out = R"({"user":1,"state":2})"},
                                     {.out = std::string(100'000, '[')},
                                     {.status = 1, .out = both},
                                     {.timed_out = true, .out = both}}) {
    const Installation found = examine(kProgram, [&](auto&) { return answer; });
    EXPECT_EQ(found.generation, Generation::unknown);
    EXPECT_THAT(assess(found).fix, HasSubstr("npm install"));
    EXPECT_THROW(plan_for(found, request(), ""), std::runtime_error);
  }
}

TEST(SrtWin, DeclaresOnlyWhatHolds) {
  sdk::Strings names = {"network", "domain_ports", "unlisted_domains"};
  EXPECT_EQ(assess(older()).enforces, names);
  EXPECT_THAT(assess(older("ready", "cannot-read")).enforces, IsEmpty());
  names.insert(names.end(), {"writes", "unix_sockets", "workspace_secrets", "workspace_denials"});
  const Installation opened = current(R"({"state":"installed"})", kCapabilities,
                                      R"(true,"profile_grant":{"state":"present"})");
  EXPECT_EQ(assess(opened).enforces, names);
  names.emplace_back("reads");
  EXPECT_EQ(assess(current(R"({"state":"cannot-read"})")).enforces, names);
  EXPECT_THAT(assess(current(R"({"state":"installed"})", R"(["exec-holder"])")).detail,
              HasSubstr("older than"));
}

TEST(SrtWin, OnlyABlockedConnectionVerifiesTheFilters) {
  const std::string blocked = R"({"egress_probe":"blocked"})";
  EXPECT_EQ(verify_failure({.out = blocked}), "");
  for (const sdk::Outcome& outcome : {sdk::Outcome{},
                                      {.out = R"({"egress_probe":"refused"})"},
                                      {.status = 3, .out = blocked},
                                      {.timed_out = true, .out = blocked}}) {
    EXPECT_NE(verify_failure(outcome), "");
  }
}

TEST(SrtWin, GivesTheInstallStepsOfItsGeneration) {
  const auto fix_for = [](const Installation& found) {
    const sdk::Probe probe = assess(found);
    EXPECT_FALSE(probe.works);
    EXPECT_THAT(probe.enforces, IsEmpty());
    return probe.fix;
  };
  EXPECT_TRUE(assess(current()).works && assess(older()).works);
  for (const Installation& found :
       {current(R"({"state":"absent"})"), current(R"({"state":"loopback-mismatch"})"),
        current("null"), current(R"({"state":"installed"})", "[]", "false")}) {
    EXPECT_THAT(fix_for(found), HasSubstr(R"(`"C:\a b\srt-win.exe" install`)"));
  }
  for (const Installation& found : {older("absent"), older("ready", "absent")}) {
    EXPECT_THAT(fix_for(found), testing::AllOf(HasSubstr("install --name sandbox-runtime-net"),
                                               HasSubstr("log out")));
  }
  EXPECT_EQ(fix_for(older("created-not-on-token")), "log out and in");
}

TEST(SrtWin, EachGenerationHasItsCommandLine) {
  EXPECT_THAT(planned(older()).argv, ElementsAre(kProgram, "exec", "--name", "sandbox-runtime-net",
                                                 "--", R"(C:\shim.exe)", "join"));
  EXPECT_THAT(planned(older()).setup, IsEmpty());
  EXPECT_THAT(planned(current()).argv,
              ElementsAre(kProgram, "exec", "--quiet", "--held-by", "7", "--write-restricted-token",
                          "--write-root", R"(C:\w)", "--env", HasSubstr("safe.directory"), "--",
                          R"(C:\shim.exe)", "join"));
}

TEST(SrtWin, ChangesOnlyThePermissionsThatNeedIt) {
  const sdk::LaunchPlan plan = planned(current());
  EXPECT_THAT(plan.setup, ElementsAre(kProgram, "acl", "grant", "--holder-pid", "7",
                                      "--sandbox-user-sid", "S-1", "--persistent"));
  EXPECT_EQ(plan.setup_input,
            R"({"read":["C:\\Users\\me\\tools","D:\\data\\open","D:\\run"],"write":["C:\\w"],)"
            R"("denyRead":["C:\\Users\\me\\tools\\key","C:\\w\\.env","D:\\data"],)"
            R"("denyWrite":["C:\\w\\.git\\hooks"]})");
}

TEST(SrtWin, NamesThePortsThatTheFiltersLeaveOpen) {
  EXPECT_EQ(planned(older()).proxy_ports, "60080-60089");
  EXPECT_EQ(planned(current(R"({"state":"installed","port_range":[5000,5009]})")).proxy_ports,
            "5000-5009");
}

TEST(SrtWin, RefusesAProgramThatTheCommandCouldReplace) {
  sdk::SandboxRequest asked = request();
  asked.paths.push_back({"C:/A B", write});
  EXPECT_THAT([&] { planned(current(), asked); },
              ThrowsMessage<std::runtime_error>(HasSubstr("could replace")));
}

TEST(SrtWin, RefusesALineTooLongForWindows) {
  sdk::SandboxRequest asked = request();
  asked.paths.insert(asked.paths.end(), 200, {"E:/" + std::string(100, 'x'), write});
  EXPECT_NO_THROW(planned(current(), asked));
  asked.paths.insert(asked.paths.end(), 50, {"E:/" + std::string(100, 'y'), write});
  EXPECT_THROW(planned(current(), asked), std::runtime_error);
}

}  // namespace
}  // namespace odh::sandbox::srt_win
