#include "access/cookies.h"

#include <gtest/gtest.h>

namespace odh::access {
namespace {

TEST(Cookies, OnlyOwnAreRemoved) {
  EXPECT_EQ(without_own_cookies("odh_7777=s; a=1; ODH_x=2;b=odh_3; my_odh_=4"),
            "a=1;b=odh_3; my_odh_=4");
  EXPECT_EQ(without_own_cookies("__Host-odh_a=1; __SECURE-Odh_b=2"), "");
  EXPECT_EQ(without_own_cookies("a=1;  odh=\"x y\""), "a=1;  odh=\"x y\"");
}

TEST(Cookies, EverySpellingOfSettingOneIsSeen) {
  for (const char* value : {"odh_7777=x; Path=/", " \tODH_7777 =x", "=odh_7777=x", " = odh_7777=x",
                            "odh_7777", "__Host-odh_a=1; Secure", "a=1, odh_7777=x"}) {
    EXPECT_TRUE(sets_own_cookie(value)) << value;
  }
  for (const char* value : {"", "a=odh_1", "a=1; Path=/odh_", "tags=a,odh_b; Path=/",
                            "a=1; Expires=Wed, 21 Oct 2037 07:28:00 GMT"}) {
    EXPECT_FALSE(sets_own_cookie(value)) << value;
  }
}

}  // namespace
}  // namespace odh::access
