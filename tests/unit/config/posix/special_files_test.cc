#include <sys/stat.h>

#include "config/files_fixture.h"

namespace odh::config::testing {
namespace {

using ::testing::HasSubstr;

TEST_F(Files, ThatAreDanglingLinksCountAsPresent) {
  home.write(json_name, "");
  std::filesystem::create_symlink("gone", home.path(ini_name));
  EXPECT_THAT(load_refusal(), HasSubstr("both"));
  std::filesystem::remove(home.path(json_name));
  EXPECT_THAT(load_refusal(), HasSubstr("link to nothing"));
}

TEST_F(Files, OfAProjectAreNeitherFifosNorLinksThatLeave) {
  const std::string path = home.write("w/.odh.json");
  std::filesystem::remove(path);
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  EXPECT_THAT(project_refusal(), HasSubstr("not a regular file"));
  std::filesystem::remove(path);
  std::filesystem::create_symlink(home.write("outside.json", "{}"), path);
  EXPECT_THAT(project_refusal(), HasSubstr("leaves the workspace"));
  std::filesystem::remove(path);
  std::filesystem::create_symlink(home.write("w/inside.json", "{}"), path);
  EXPECT_EQ(project_refusal(), "accepted");
}

}  // namespace
}  // namespace odh::config::testing
