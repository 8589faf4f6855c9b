#include "access/open_to_everyone.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

void odh::testing::open_to_everyone(const std::string& path) {
  ASSERT_EQ(::chmod(path.c_str(), 0644), 0);
}
