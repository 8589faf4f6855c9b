#include "common/folders.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

namespace odh::runtime {
namespace {

namespace fs = std::filesystem;

class Checkouts : public ::testing::Test {
 protected:
  Checkouts() {
    for (const char* folder : {"project/.git", "project/deploy", "clusters"})
      fs::create_directories(home / folder);
  }
  ~Checkouts() override { fs::remove_all(root); }

  std::string on_the_way(const std::string& path) const {
    return checkout_on_the_way(home / path, home);
  }

  const fs::path root =
      fs::canonical(fs::temp_directory_path()) / ("odh-folders-" + std::to_string(::getpid()));
  const fs::path home = root / "home", project = home / "project";
};

TEST_F(Checkouts, HoldAFileWhetherItExistsOrNot) {
  EXPECT_EQ(on_the_way("project/deploy/config"), project);
  EXPECT_EQ(on_the_way("clusters/..//./project/config"), project);
  EXPECT_EQ(on_the_way("clusters/config"), "");
  EXPECT_EQ(checkout_on_the_way("", home), "");
}

TEST_F(Checkouts, AreFoundBehindLinks) {
  fs::create_symlink("../project/deploy/config", home / "clusters/file");
  fs::create_symlink(project / "deploy", home / "folder");
  fs::create_symlink("clusters/file", home / "twice");
  fs::create_symlink("project", home / ".kube");
  fs::create_symlink("clusters", home / "elsewhere");
  for (const char* path : {"clusters/file", "folder/config", "twice", ".kube/config"})
    EXPECT_EQ(on_the_way(path), project) << path;
  EXPECT_EQ(on_the_way("elsewhere/config"), "");
}

TEST_F(Checkouts, CountWhereTheWayOnlyPassesThroughOne) {
  fs::create_symlink(home / "clusters/config", project / "out");
  fs::create_symlink(project / "out", home / "through");
  EXPECT_EQ(on_the_way("through"), project);
  EXPECT_EQ(on_the_way("project/deploy/../../clusters/config"), project);
}

TEST_F(Checkouts, AreNotTheHomeFolderOrAClientsOwn) {
  for (const fs::path& folder : {root, home, home / ".kube"})
    fs::create_directories(folder / ".git");
  fs::create_symlink("home", root / "linked");
  EXPECT_EQ(on_the_way(".kube/config"), "");
  EXPECT_EQ(checkout_on_the_way(root / "linked/.kube/config", root / "linked/"), "");
  EXPECT_EQ(on_the_way("project/config"), project);
}

TEST_F(Checkouts, ALoopOfLinksLeadsToNone) {
  fs::create_symlink("loop", home / "loop");
  EXPECT_EQ(on_the_way("loop/config"), "");
}

}  // namespace
}  // namespace odh::runtime
