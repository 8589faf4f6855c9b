#include <sys/stat.h>
#include <unistd.h>

#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::HasSubstr;
using Trust = Machine;

TEST_F(Trust, WhatOthersCanWriteIsNeverRun) {
  const std::string file = add("sample");
  for (const std::string& path : {file, locations.drop_in_dir(), locations.data_dir}) {
    ::chmod(path.c_str(), 0707);
    EXPECT_THAT(choice({"sample"}), HasSubstr("chmod go-w " + path));
    ::chmod(path.c_str(), 0700);
  }
  ::chmod(locations.drop_in_dir().c_str(), 01777);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
  EXPECT_EQ(inspections(), 0);

  ::chmod(locations.drop_in_dir().c_str(), 0755);
  ::chmod(locations.data_dir.c_str(), 01777);
  EXPECT_EQ(choice({"sample"}), "sample");
  ::chmod(locations.data_dir.c_str(), 0777);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
}

TEST_F(Trust, ALinkIsJudgedByWhereItLeads) {
  const std::string target = scratch.write("elsewhere/real.so", bytes_of("sample"));
  make_folders(locations.drop_in_dir());
  std::filesystem::create_symlink(target, locations.drop_in_dir() + "/sample.so");
  EXPECT_EQ(only_problem(), "");
  ::chmod(scratch.path("elsewhere").c_str(), 0777);
  EXPECT_THAT(only_problem(), HasSubstr("elsewhere is writable by others"));
  ::chmod(scratch.path("elsewhere").c_str(), 0700);
  std::filesystem::remove(target);
  EXPECT_THAT(only_problem(), HasSubstr("No such file"));
  ASSERT_EQ(::mkfifo(target.c_str(), 0600), 0);
  EXPECT_THAT(only_problem(), HasSubstr("not a regular file"));
}

TEST_F(Trust, OnlyAPrivateGroupAndATrustedOwnerWillDo) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  const std::string file = add("sample");
  ::chmod(file.c_str(), 0664);
  EXPECT_EQ(only_problem(), "");
  ASSERT_EQ(::chown(file.c_str(), 0, 1), 0);
  EXPECT_THAT(only_problem(), HasSubstr("writable by others"));
  ::chmod(file.c_str(), 0644);
  ASSERT_EQ(::chown(file.c_str(), 1, 0), 0);
  EXPECT_THAT(only_problem(), HasSubstr("another user"));
}

}  // namespace
}  // namespace odh::plugin_host::testing
