#include "common/mount_plan.h"

#include <gmock/gmock.h>

#include <sstream>

namespace odh::sandbox {
namespace {

using sdk::Access;
using sdk::Kind;
using sdk::PathRule;
using sdk::Strings;
using testing::ElementsAre;
using testing::IsEmpty;
using Rules = std::vector<PathRule>;

/// The steps at or below `prefix`, each as "op path value".
Strings steps(const Rules& rules, std::string_view prefix, std::string_view terminal = "") {
  const char* ops[] = {"folder",     "file",    "link", "bind",  "empty_folder",
                       "empty_file", "scratch", "proc", "devpts"};
  Strings lines;
  for (const MountStep& step : plan_mounts(rules, terminal)) {
    std::ostringstream line;
    line << ops[static_cast<int>(step.op)] << ' ' << step.path << ' ' << std::oct << step.value;
    if (step.path.starts_with(prefix)) lines.push_back(line.str());
  }
  return lines;
}

TEST(MountPlan, TheRootComesFirstAndIsEmptyUnlessARuleCoversIt) {
  EXPECT_EQ(steps({}, "/")[0], "empty_folder / 755");
  EXPECT_EQ(steps({{"/", Access::hidden}}, "/")[0], "empty_folder / 111");
  EXPECT_EQ(steps({{"/", Access::read}}, "/")[0], "bind / 0");
}

TEST(MountPlan, MountPointsAreMadeInTheSkeletonOnly) {
  const Rules rules{
      {"/a/b", Access::write}, {"/a/b/c/d", Access::read}, {"/a/f", Access::read, Kind::file}};
  EXPECT_THAT(steps(rules, "/a"), ElementsAre("folder /a 755", "folder /a/b 755", "bind /a/b 1",
                                              "bind /a/b/c/d 0", "file /a/f 444", "bind /a/f 0"));
}

TEST(MountPlan, HidingTakesAMountOnlyInsideABind) {
  const Rules rules{{"/a/dir"}, {"/a/key", Access::hidden, Kind::file}};
  EXPECT_THAT(steps(rules, "/a/"), ElementsAre("folder /a/dir 111", "file /a/key 0"));
  EXPECT_THAT(steps({{"/a", Access::read}, rules[0], rules[1]}, "/a/"),
              ElementsAre("empty_folder /a/dir 111", "empty_file /a/key 0"));
}

TEST(MountPlan, AHiddenFolderIsListableOnlyAboveAGrantedFolder) {
  EXPECT_EQ(steps({{"/a"}, {"/a/b/c", Access::read}}, "/a")[0], "folder /a 555");
  EXPECT_EQ(steps({{"/a"}, {"/a/f", Access::read, Kind::file}}, "/a")[0], "folder /a 111");
  EXPECT_EQ(steps({{"/a"}, {"/ab", Access::read}}, "/a")[0], "folder /a 111");
}

TEST(MountPlan, EntriesInAHiddenFolderAreMadeInItsPartOfTheStore) {
  const auto plan = plan_mounts({{"/", Access::write}, {"/a"}, {"/a/b", Access::read}}, "");
  const MountStep &cover = plan.end()[-3], &point = plan.end()[-2];
  EXPECT_EQ(point.store, cover.store + "/b");
  EXPECT_EQ(cover.over_writable, "/a");
  EXPECT_EQ(plan.back().over_writable, "");
}

TEST(MountPlan, ALinkIsMadeOnlyInTheSkeleton) {
  const PathRule link{"/a/l", Access::read, Kind::link, "target"};
  EXPECT_THAT(steps({link}, "/a/"), ElementsAre("link /a/l 0"));
  EXPECT_THAT(steps({{"/a", Access::write}, link}, "/a/"), IsEmpty());
}

TEST(MountPlan, AParentListedLateDoesNotUncoverItsChild) {
  const PathRule parent{"/a", Access::write}, child{"/a/b"};
  EXPECT_EQ(plan_mounts({child, parent}, ""), plan_mounts({parent, child}, ""));
}

TEST(MountPlan, ProcAndDevAreOdhsOwn) {
  const Rules rules{{"/dev", Access::write}, {"/proc"}, {"/proc/1", Access::read}};
  EXPECT_EQ(plan_mounts(rules, ""), plan_mounts({}, ""));
  EXPECT_THAT(steps({{"/proc/sys"}}, "/proc/"), ElementsAre("empty_folder /proc/sys 111"));
  EXPECT_THAT(steps({}, "/dev/console"), IsEmpty());
  EXPECT_EQ(steps({}, "/dev/console", "/dev/pts/4").back(), "bind /dev/console 2");
}

TEST(MountPlan, DevicesWorkOnlyBelowDev) {
  EXPECT_EQ(steps({{"/dev/dri", Access::write}}, "/").back(), "bind /dev/dri 3");
  EXPECT_EQ(steps({{"/dev/shm", Access::write}}, "/").back(), "bind /dev/shm 1");
  EXPECT_EQ(steps({{"/devices", Access::write}}, "/").back(), "bind /devices 1");
}

TEST(MountPlan, RefusesRulesThatBreakTheContract) {
  const PathRule link{"/a", Access::read, Kind::link, "/etc"};
  const std::vector<Rules> broken{
      {{""}},
      {{"a"}},
      {{"/a/"}},
      {{"/a/../b"}},
      {{std::string("/a\0b", 4)}},
      {{"/a", Access::read, Kind::folder, "relative"}},
      {{"/a", Access::read, Kind::folder, "/proc"}},
      {{"/a", Access::read, Kind::folder, "/"}},
      {{"/a", Access::read, Kind::link, ""}},
      {{"/", Access::read, Kind::file}},
      {{"/a"}, {"/a", Access::read}},
      {link, {"/a/b", Access::read}},
      {{"/a", Access::read, Kind::file}, {"/a/b"}},
      {{"/dev/fd/3", Access::read}},
  };
  for (const Rules& rules : broken) {
    EXPECT_THROW(plan_mounts(rules, ""), std::runtime_error) << rules.back().path;
  }
}

}  // namespace
}  // namespace odh::sandbox
