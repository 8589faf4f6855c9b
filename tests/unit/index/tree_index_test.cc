#include "index/tree_index.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "index/scan.h"
#include "index/secrets.h"
#include "scratch.h"
#include "seeded.h"

namespace odh::index {
namespace {

namespace fs = std::filesystem;

class AnyWatchLimit : public ::testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Limits, AnyWatchLimit, ::testing::Values(SIZE_MAX, 3, 0));

TEST_P(AnyWatchLimit, FollowsRandomChanges) {
  const testing::Scratch scratch;
  TreeIndex index(scratch.path(), secrets(), GetParam());
  std::mt19937 random = testing::seeded();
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
      if (entry.path().extension() == ".secret") expected.push_back(entry.path().generic_string());
    }
    most = std::max(most, expected.size());
    ASSERT_THAT(paths_in(index), ::testing::UnorderedElementsAreArray(expected));
    ASSERT_EQ(scan_tree(scratch.path(), secrets()), *index.current());
  }
  EXPECT_GT(most, 5);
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

TEST(Scan, HidesAFolderThatIsTooDeepToSearch) {
  const testing::Scratch scratch;
  const std::string file = scratch.write(join(Strings(260, "d"), "/") + "/x.secret");
  const std::vector<Found> found = scan_tree(scratch.path(), secrets());
  ASSERT_EQ(found.size(), 1U);
  EXPECT_TRUE(found[0].unlistable && is_within(file, found[0].path));
}

}  // namespace
}  // namespace odh::index
