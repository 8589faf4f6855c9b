#include "index/tree_index.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "scratch.h"

namespace odh::index {
namespace {

namespace fs = std::filesystem;

Filter secrets() {
  return {[](std::span<const std::string_view> names, FileType) {
    return Choice{names.back().ends_with(".secret")};
  }};
}

Strings paths_in(TreeIndex& index) {
  Strings paths;
  const Snapshot all = index.current();
  for (const Found& found : *all) paths.push_back(found.path);
  return paths;
}

class AnyWatchLimit : public ::testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Limits, AnyWatchLimit, ::testing::Values(SIZE_MAX, 3, 0));

TEST_P(AnyWatchLimit, FollowsRandomChanges) {
  const testing::Scratch scratch;
  TreeIndex index(scratch.path(), secrets(), GetParam());
  std::mt19937 random(4);
  const auto somewhere = [&] {
    std::string path = scratch.path();
    for (auto depth = 1 + random() % 3; depth > 0; --depth) path += {'/', char('a' + random() % 3)};
    return path;
  };
  std::size_t most = 0;
  for (int round = 0; round < 400; ++round) {
    for (auto changes = random() % 8; changes > 0; --changes) {
      std::error_code ignored;
      const std::string path = somewhere();
      if (const auto action = random() % 6; action == 0) {
        fs::remove_all(path);
      } else if (action < 3) {
        fs::rename(path, somewhere(), ignored);
      } else {
        fs::create_directories(path, ignored);
        const std::ofstream file(path + "/x.secret");
      }
    }
    Strings expected;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) {
      if (entry.path().extension() == ".secret") expected.push_back(entry.path());
    }
    most = std::max(most, expected.size());
    ASSERT_THAT(paths_in(index), ::testing::UnorderedElementsAreArray(expected));
  }
  EXPECT_GT(most, 5);
}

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

TEST(TreeIndex, IsRightAfterItsRootIsReplaced) {
  const testing::Scratch scratch;
  scratch.write("root/old.secret");
  TreeIndex index(scratch.path("root"), secrets());
  const Snapshot first = index.current();
  scratch.write("root/plain");
  EXPECT_EQ(index.current(), first);
  fs::remove_all(scratch.path("root"));
  const std::string fresh = scratch.write("root/new.secret");
  EXPECT_EQ(paths_in(index), Strings{fresh});
}

}  // namespace
}  // namespace odh::index
