// launchd runs only on macOS, so a script stands in for launchctl. Python reads the agent's file.
#include <gmock/gmock.h>

#include "base/files.h"
#include "scratch.h"
#include "service/manager.h"

namespace odh::service {
namespace {

using ::testing::HasSubstr;

// As the real one, it refuses to load a job twice, and unloads one some time after `bootout`.
constexpr const char* kLaunchctl = R"(#!/bin/sh
cd "$HOME"
[ -e no-session ] && { echo "Could not find domain" >&2; exit 112; }
case $1 in
print) cat loaded || exit 113; if [ -e ending ]; then rm ending loaded; fi ;;
bootstrap) [ ! -e loaded ] && [ -f "$3" ] || exit 5; printf '\tpid = 42\n' >loaded ;;
bootout) : >ending; exit 36 ;;
getenv) [ "$2" != THERE ] || echo value ;;
esac
)";

class Launchd : public ::testing::Test {
 protected:
  Launchd() {
    make_folders(scratch.path("bin"));
    replace_file(scratch.path("bin/launchctl"), kLaunchctl, 0755);
  }

  testing::Scratch scratch;
  Environment env{{"HOME=" + scratch.path(), "PATH=" + scratch.path("bin") + ":/usr/bin:/bin"}};
  std::unique_ptr<Manager> manager = Manager::of(env, System::macos);
};

TEST_F(Launchd, InstallsAgainAndUninstalls) {
  EXPECT_EQ(manager->state().phase, State::Phase::stopped);
  manager->install(job_for("/old/odh", env, ""));
  manager->install(job_for("/a <b> & é/odh", env, "/]]>.json"));
  EXPECT_EQ(manager->state().pid, 42);
  EXPECT_EQ(manager->lacking({"THERE", "ABSENT"}), Strings{"ABSENT"});
  const Captured read = run_captured(
      {"/usr/bin/python3", "-Xutf8", "-c",
       "import plistlib, sys; it = plistlib.load(sys.stdin.buffer, fmt=plistlib.FMT_XML)\n"
       "print(it['Label'], it['ProgramArguments'], it['RunAtLoad'], it['KeepAlive'],"
       " it['EnvironmentVariables']['ODH_CONFIG'])"},
      {}, 60'000, read_file(manager->file(), 1 << 20).value());
  EXPECT_EQ(read.out + read.err,
            "dev.opendevhub.odh ['/a <b> & é/odh', 'serve', '--service'] True "
            "{'SuccessfulExit': False} /]]>.json\n");

  scratch.write("loaded", "\tstate = not running\n\tlast exit code = 1\n");
  EXPECT_EQ(manager->state().phase, State::Phase::failed);
  EXPECT_TRUE(manager->uninstall());
  EXPECT_EQ(file_type(scratch.path("loaded")), FileType::missing);
  EXPECT_FALSE(manager->uninstall());
}

TEST_F(Launchd, WritesNothingThatCannotRun) {
  EXPECT_THROW(manager->install(job_for("/a\nb/odh", env, "")), Error);
  EXPECT_THROW(systemd_unit(job_for("/odh", env, "/a\nExecStartPre=b")), Error);
  scratch.write("no-session");
  try {
    manager->install(job_for("/odh", env, ""));
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("Could not find domain"));
  }
  EXPECT_FALSE(manager->is_installed());
}

}  // namespace
}  // namespace odh::service
