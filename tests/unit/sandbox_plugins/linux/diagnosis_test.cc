#include "common/diagnosis.h"

#include <gmock/gmock.h>

#include <cerrno>

namespace odh::sandbox {
namespace {

using testing::HasSubstr;
using testing::Not;

sdk::Probe after_success(const HostFacts& facts) {
  return diagnose(facts, {}, "tool 1.0", "/share");
}

std::string fix_for(const HostFacts& facts) {
  const sdk::Probe probe =
      diagnose(facts, {.status = 1, .err = "no\nmore"}, "", "/it's&/share/odh");
  EXPECT_FALSE(probe.works);
  EXPECT_THAT(probe.detail, testing::AllOf(testing::StartsWith("no"), Not(HasSubstr("more"))));
  return probe.fix;
}

TEST(Diagnosis, ATrialThatWorksOutweighsAnyRestriction) {
  const sdk::Probe probe =
      after_success({.landlock_abi = 3, .seccomp_filtered = true, .apparmor_restricts = true});
  EXPECT_TRUE(probe.works);
  EXPECT_EQ(probe.detail, "tool 1.0, Landlock ABI 3");
  EXPECT_THAT(probe.enforces, testing::ElementsAre("writes", "reads", "network", "guard"));
}

TEST(Diagnosis, TheGuardsNeedsAreRequiredToo) {
  EXPECT_FALSE(after_success({.landlock_abi = -ENOSYS}).works);
  EXPECT_FALSE(after_success({.seccomp_notification = false}).works);
  EXPECT_THAT(after_success({.landlock_abi = -EOPNOTSUPP}).fix, HasSubstr("lsm="));
}

TEST(Diagnosis, ATimeoutIsAFailure) {
  EXPECT_FALSE(diagnose({}, {.timed_out = true}, "", "").works);
}

TEST(Diagnosis, EachCauseHasItsFix) {
  EXPECT_THAT(fix_for({.user_namespaces_capped_at_zero = true}), HasSubstr("max_user_namespaces="));
  EXPECT_THAT(fix_for({.unprivileged_clone_off = true}), HasSubstr("userns_clone=1"));
  EXPECT_THAT(
      fix_for({.apparmor_restricts = true}),
      HasSubstr(R"(sed 's|odh-usr "/usr|odh-it-s- "/it'\''s\&|' )"
                R"('/it'\''s&/share/odh/apparmor/odh' | sudo tee /etc/apparmor.d/odh-it-s- &&)"));
  EXPECT_THAT(fix_for({.seccomp_filtered = true, .apparmor_restricts = true}),
              HasSubstr("seccomp=unconfined"));
  EXPECT_THAT(fix_for({.root = true, .apparmor_restricts = true}), Not(HasSubstr("AppArmor")));
}

}  // namespace
}  // namespace odh::sandbox
