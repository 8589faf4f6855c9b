#include "inside/meter.h"

#include <gmock/gmock.h>

#include "scratch.h"

namespace odh::inside {
namespace {

using ::testing::FieldsAre;

class CgroupV2 : public ::testing::TestWithParam<std::string> {
 protected:
  CgroupV2() {
    root.write("proc/self/cgroup", "0::/slice/own\n");
    root.write("proc/1/stat", "1 (a) b) S 0 1 1 0 -1 0 0 0 0 0 100 50 30 20 20 0 1 0 5 999 3 0");
    root.write(folder + "/cgroup.procs", "1\n10\n");
    root.write(folder + "/cpu.stat", "usage_usec 700\nuser_usec 1\n");
    root.write(folder + "/memory.current", "5000\n");
    root.write(folder + "/memory.stat", "active_file 1\ninactive_file 1000\n");
    root.write(folder + "/memory.max", "max\n");
  }

  odh::testing::Scratch root;
  const std::string folder = "sys/fs/cgroup" + GetParam();
};

TEST_P(CgroupV2, IsReadWithoutItsIdleCache) {
  EXPECT_THAT(take_reading(root.path(), "id"), FieldsAre(700, 4000, 0));
  root.write(folder + "/memory.max", "9000\n");
  EXPECT_EQ(take_reading(root.path(), "id").memory_limit, 9000);
}

TEST_P(CgroupV2, GivesWayToTheProcessesIfItIsShared) {
  root.write(folder + "/cgroup.procs", "1\n0\n");
  EXPECT_THAT(take_reading(root.path(), "id"), FieldsAre(2'000'000, 3 * getpagesize(), 0));
}

INSTANTIATE_TEST_SUITE_P(Namespaces, CgroupV2, ::testing::Values("", "/slice/own"));

}  // namespace
}  // namespace odh::inside
