#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "base/files.h"
#include "target.h"

namespace odh::fuzz {
namespace {

namespace fs = std::filesystem;

TEST(Fuzz, NoSeedOrEarlierFindingBreaksItsTarget) {
  for (const auto& [target, formats] : targets) {
    std::set<char> letters;
    for (const fs::directory_entry& file : fs::directory_iterator(fs::path(INPUTS_DIR) / target)) {
      const std::string input = read_file(file.path(), 1 << 20).value();
      EXPECT_NO_THROW(EXPECT_TRUE(run(target, input))) << file.path();
      letters.insert(input.at(0));
    }
    EXPECT_EQ(letters.size(), formats.size()) << "Each format of " << target << " needs a seed";
  }
}

}  // namespace
}  // namespace odh::fuzz
