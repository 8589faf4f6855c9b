#include <gmock/gmock.h>

#include "srt-win/command_line.h"

namespace odh::sandbox::srt_win {
namespace {

using enum sdk::Access;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char* kProgram = R"(C:\a b\srt-win.exe)";

Installation current(const std::string& wfp = R"({"state":"installed"})",
                     const std::string& names = R"(["read-deny-except","x","exec-holder"])",
                     const std::string& has_password = "true") {
  return examine(kProgram, [&](const sdk::Strings& argv) {
    EXPECT_THAT(argv, ElementsAre(kProgram, "status"));
    return sdk::Outcome{.out = R"({"user":{"user":{"exists":true},"cred_present":)" + has_password +
                               R"(,"capabilities":)" + names + R"(},"wfp":)" + wfp + "}"};
  });
}

Installation older(const std::string& group = "ready", const std::string& wfp = "installed") {
  return examine(kProgram, [&](const sdk::Strings& argv) -> sdk::Outcome {
    if (argv.size() < 3 || argv[2] != "status") return {.status = 2, .err = "unknown subcommand"};
    return {.out = R"({"state":")" + (argv[1] == "group" ? group : wfp) + "\"}\r\n"};
  });
}

sdk::SandboxRequest request(std::uint32_t port = 60080) {
  return {.paths = {{"C:/tools", read},
                    {"C:/tools/key", hidden},
                    {"C:/w", write},
                    {"C:/w/\" & x.env", hidden},
                    {"C:/w/.git/hooks", read}},
          .argv = {"C:/shim.exe"},
          .env = {"TOKEN=secret", "PATH=C:/tools"},
          .proxy_port = port};
}

TEST(SrtWin, TheVariableComesBeforeThePathAndMustBeAbsolute) {
  for (const char* path : {kProgram, "d:/s.exe", R"(\\host\share\s.exe)"})
    EXPECT_EQ(choose_program(path, "C:/other.exe"), path);
  EXPECT_EQ(choose_program("", "C:/other.exe"), "C:/other.exe");
  for (const char* path : {"srt-win.exe", R"(.\s.exe)", "C:s.exe", R"(\s.exe)", "C:"})
    EXPECT_THROW(choose_program(path, "C:/other.exe"), std::runtime_error) << path;
  EXPECT_THAT([] { choose_program("", ""); },
              ThrowsMessage<std::runtime_error>(HasSubstr("SRT_WIN_PATH")));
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
    EXPECT_THROW(command_line(found, request()), std::runtime_error);
  }
}

TEST(SrtWin, DeclaresOnlyWhatTheCommandLineExpresses) {
  const sdk::Strings network = {"network", "domain_ports", "unlisted_domains"};
  EXPECT_EQ(assess(older()).enforces, network);
  EXPECT_EQ(assess(current(R"({"state":"installed"})", R"(["exec-holder"])")).enforces, network);
  EXPECT_THAT(assess(current()).enforces, ElementsAre("network", "domain_ports", "unlisted_domains",
                                                      "workspace_secrets", "workspace_denials"));
  EXPECT_THAT(assess(current(R"({"state":"cannot-read"})")).enforces,
              ElementsAre("workspace_secrets", "workspace_denials"));
  EXPECT_THAT(assess(older("ready", "cannot-read")).enforces, IsEmpty());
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
  EXPECT_THAT(command_line(older(), request()),
              ElementsAre(kProgram, "exec", "--name", "sandbox-runtime-net", "--", "C:/shim.exe"));
  EXPECT_THAT(
      command_line(current(R"({"state":"installed"})", "null"), request()),
      ElementsAre(kProgram, "exec", "--quiet", "--env", "PATH=C:/tools", "--", "C:/shim.exe"));
  EXPECT_THAT(command_line(current(), request()),
              ElementsAre(kProgram, "exec", "--quiet", "--write-restricted-token", "--deny-read",
                          "C:/tools/key", "--write-root", "C:/w", "--deny-read", "C:/w/\" & x.env",
                          "--deny-write", "C:/w/\" & x.env", "--deny-write", "C:/w/.git/hooks",
                          "--env", "PATH=C:/tools", "--", "C:/shim.exe"));
}

TEST(SrtWin, RefusesAProxyThatTheFiltersWouldBlock) {
  EXPECT_NO_THROW(command_line(older(), request(60089)));
  EXPECT_THROW(command_line(older(), request(60079)), std::runtime_error);
  EXPECT_THROW(command_line(older(), request(60090)), std::runtime_error);
  const Installation moved = current(R"({"state":"installed","port_range":[5000,5009]})");
  EXPECT_NO_THROW(command_line(moved, request(5000)));
  EXPECT_THAT([&] { command_line(moved, request()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("5000-5009")));
}

TEST(SrtWin, RefusesALineTooLongForWindows) {
  sdk::SandboxRequest asked = request();
  asked.paths.insert(asked.paths.end(), 100, {"C:/w/" + std::string(100, 'x'), hidden});
  EXPECT_NO_THROW(command_line(current(), asked));
  asked.paths.insert(asked.paths.end(), 50, {"C:/w/" + std::string(100, 'y'), hidden});
  EXPECT_THROW(command_line(current(), asked), std::runtime_error);
}

}  // namespace
}  // namespace odh::sandbox::srt_win
