#include "resolve/tracking.h"

#include <gtest/gtest.h>

#include "scratch.h"

namespace odh::resolve {
namespace {

TEST(Tracking, AnIndexWithAHugePathIsNoBurden) {
  const testing::Scratch scratch;
  std::string index = std::string("DIRC\0\0\0\2\0\0\0\1", 12) + std::string(62, '\0') + "d7";
  for (int n = 0; n < 4'000'000; ++n) index += "/a";
  scratch.write(".git/index", index + '\0');
  Strings hidden(50);
  for (std::size_t n = 0; n < hidden.size(); ++n) hidden[n] = scratch.path("d" + std::to_string(n));

  const auto answers = Tracking().look_up({scratch.path(), scratch.path(".git")}, hidden);
  for (std::size_t n = 0; n < hidden.size(); ++n) EXPECT_EQ(answers[n].cover.tracked, n == 7);
}

}  // namespace
}  // namespace odh::resolve
