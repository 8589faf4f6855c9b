#include <gmock/gmock.h>

#include <fstream>

#include "index/scan.h"
#include "index/secrets.h"
#include "scratch.h"

namespace odh::index {
namespace {

namespace fs = std::filesystem;

TEST(TreeIndex, IsRightAfterTheQueueOverflows) {
  const testing::Scratch scratch;
  TreeIndex index(scratch.path(), secrets());
  const std::string a = scratch.write("a"), b = scratch.path("b");
  ASSERT_TRUE(paths_in(index).empty());
  int queue = 0;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> queue;
  for (int events = 0; events <= queue; events += 4) {
    fs::rename(a, b);
    fs::rename(b, a);
  }
  const std::string late = scratch.write("d/late.secret");
  EXPECT_EQ(paths_in(index), Strings{late});
}

TEST(Scan, FollowsNoLink) {
  const testing::Scratch scratch;
  const std::string inside = scratch.write("root/a.secret");
  fs::create_symlink(parent_of(scratch.write("outside/b.secret")), scratch.path("root/link"));
  EXPECT_THAT(scan_tree(scratch.path("root"), secrets()),
              ::testing::ElementsAre(Found{inside, FileType::file}));
}

}  // namespace
}  // namespace odh::index
