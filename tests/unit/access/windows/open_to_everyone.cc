#include "access/open_to_everyone.h"

#include <gtest/gtest.h>
#include <windows.h>
// This needs the declarations above.
#include <sddl.h>

void odh::testing::open_to_everyone(const std::string& path) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ASSERT_TRUE(::ConvertStringSecurityDescriptorToSecurityDescriptorA(
      "D:P(A;;FA;;;WD)", SDDL_REVISION_1, &descriptor, nullptr));
  EXPECT_TRUE(::SetFileSecurityA(path.c_str(), DACL_SECURITY_INFORMATION, descriptor));
  ::LocalFree(descriptor);
}
