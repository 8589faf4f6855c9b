#include "base/path.h"

#include <gmock/gmock.h>

#include "base/locations.h"
#include "base/spelling.h"

namespace odh {
namespace {

using enum System;

TEST(WindowsPath, HasOneNormalForm) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(c:\a\.\b\..\c\)", "C:/a/c"},
      {R"(\\?\c:\a)", "C:/a"},
      {R"(\\.\C:\a)", "C:/a"},
      {R"(\??\C:\a)", "C:/a"},
      {R"(\\?\UNC\server\share\a)", "//server/share/a"},
      {R"(\\server\share\..\..\a)", "//server/share/a"},
      {R"(\\server\share)", "//server/share/"},
      {R"(..\..\..\a)", "D:/a"},
      {R"(\a)", "D:/a"},
      {"d:a", "D:/w/a"},
      {"e:a", "E:/a"}};
  for (const auto& [typed, normal] : cases)
    EXPECT_EQ(absolute_path(typed, "D:/w", windows), normal);
  EXPECT_EQ(absolute_path(R"(C:\a)", "/w", gnu_linux), R"(/w/C:\a)");
}

TEST(WindowsPath, EndsAtItsRoot) {
  EXPECT_EQ(parent_of("C:/a", windows), "C:/");
  EXPECT_EQ(parent_of("C:/", windows), "C:/");
  EXPECT_EQ(parent_of("//s/h/a", windows), "//s/h/");
  EXPECT_TRUE(is_root("//s/h/", windows) && !is_root("C:/a", windows));
  EXPECT_TRUE(is_within("C:/a", "C:/"));
  for (const char* path : {"/a", "C:a", "C:", "a", ""}) EXPECT_FALSE(is_absolute(path, windows));
  EXPECT_EQ(path_list(R"(c:\a;;"D:\b c")", windows), (Strings{"C:/a", "D:/b c"}));
}

TEST(Spelling, FoldsAsEachSystemDoes) {
  EXPECT_EQ(folded(".SSH", gnu_linux), ".SSH");
  EXPECT_EQ(folded("ÉŁΣЯ.Env", windows), "éłσя.env");
  EXPECT_EQ(folded(".\u017fsh/.\u212aube/.pro\ufb01le/.g\u200cit", macos),
            ".ssh/.kube/.profile/.git");
  EXPECT_EQ(folded("E\u0301 \u1112\u1161\u11ab \u304b\u3099", macos), "\u00e9 \ud55c \u304c");
  EXPECT_NE(folded("é", macos), folded("è", macos));
  EXPECT_NE(folded("\xfe", macos), folded("\xff", macos));
}

TEST(Spelling, KnowsWhatIsAmbiguous) {
  for (const char* path :
       {"C:/a.", "C:/a /b", "C:/a.:s", "C:/.../a", "C:/w/NUL", "C:/w/com1.txt", "C:/w/:s",
        "C:/w/.en?", "C:/w/a<", "C:a", R"(\\.\pipe\p)", R"(\\?\GLOBALROOT\Device\X\a)"}) {
    EXPECT_TRUE(is_ambiguous(path, windows)) << path;
  }
  for (const char* path : {R"(\\?\C:\a)", "C:/a/../.b", "C:/console", "C:/a~1.txt", "a b/c"}) {
    EXPECT_FALSE(is_ambiguous(path, windows)) << path;
  }
  EXPECT_TRUE(is_ambiguous("/.VOL/1/2", macos));
  EXPECT_FALSE(is_ambiguous("/w/a.", macos));
}

TEST(Environment, IgnoresCaseOnWindowsOnly) {
  const Strings entries = {"Path=a", R"(=C:=C:\w)", R"(UserProfile=c:\Users\u)", "HOME=/c/Users/u"};
  Environment env(entries, windows);
  env.set("PATH", "b");
  EXPECT_EQ(env.entries(), (Strings{"HOME=/c/Users/u", "Path=b", R"(UserProfile=c:\Users\u)"}));
  EXPECT_EQ(Locations::from(env).token_file(), "C:/Users/u/.local/state/opendevhub/access-token");
  EXPECT_EQ(Environment(entries, macos).get("PATH"), "");
}

}  // namespace
}  // namespace odh
