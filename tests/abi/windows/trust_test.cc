#include <windows.h>

#include <sddl.h>

#include "base/windows/owner_only.h"
#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Trust = Machine;

/// This user keeps every right.
void grant_everyone(const std::string& path, const std::string& rights) {
  const std::string rules = "D:P(A;;FA;;;" + current_user() + ")(A;;" + rights + ";;;WD)";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ASSERT_TRUE(::ConvertStringSecurityDescriptorToSecurityDescriptorA(rules.c_str(), SDDL_REVISION_1,
                                                                     &descriptor, nullptr));
  EXPECT_TRUE(::SetFileSecurityA(path.c_str(), DACL_SECURITY_INFORMATION, descriptor));
  ::LocalFree(descriptor);
}

TEST_F(Trust, WhatOthersCanWriteIsNeverRun) {
  const std::string file = add("sample");
  for (const std::string& path : {file, locations.drop_in_dir(), locations.data_dir}) {
    grant_everyone(path, "FA");
    EXPECT_THAT(choice({"sample"}),
                AllOf(HasSubstr(path + " is writable by others"), HasSubstr("icacls")));
    grant_everyone(path, "FRFX");
  }
  EXPECT_EQ(inspections(), 0);
  EXPECT_EQ(choice({"sample"}), "sample");
}

}  // namespace
}  // namespace odh::plugin_host::testing
