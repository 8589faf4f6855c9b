#include "read_back.h"
#include "scratch.h"
#include "service/job.h"

namespace odh::testing {
namespace {

TEST(Quoting, APropertyListReadsBack) {
  const Strings words = awkward_texts(Alphabet::printable);
  EXPECT_EQ(read_by_python("plistlib", "plistlib.loads(given)['ProgramArguments']",
                           service::launchd_agent({words}, "/log")),
            words);
}

// Arguments are quoted in the same way, but systemd shows only variables as they are.
TEST(Quoting, SystemdReadsAUnitsVariablesBack) {
  const auto analyze = find_program("systemd-analyze", "/usr/bin:/bin");
  if (!analyze) {
    ASSERT_EQ(Environment::current().get("CI"), "") << "systemd is missing";
    GTEST_SKIP() << "systemd is missing";
  }
  service::Job job{{"/bin/true"}};
  for (const std::string& text : awkward_texts(Alphabet::printable)) {
    job.env["V" + std::to_string(job.env.size())] = text;
  }
  const Scratch scratch;
  const Captured shown = run_captured(
      {*analyze, "verify", "--user", "--man=no", scratch.write("a.service", systemd_unit(job))},
      {"SYSTEMD_LOG_LEVEL=debug", "HOME=" + scratch.path(), "XDG_RUNTIME_DIR=" + scratch.path()},
      60'000);
  for (const auto& [name, value] : job.env) {
    const std::string line = ("\tEnvironment: " + name).append("=").append(value).append("\n");
    ASSERT_NE(shown.out.find(line), shown.out.npos) << line << shown.err;
  }
}

}  // namespace
}  // namespace odh::testing
