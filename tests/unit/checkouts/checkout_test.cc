#include "base/error.h"
#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

class CheckoutAt : public Rig {
 protected:
  Checkout at(const std::string& name) const { return checkout_at(scratch_.path(name), env_); }
};

TEST_F(CheckoutAt, AWorktreeAndItsSubfoldersBelongToTheMainCheckout) {
  host("mkdir app; commit app/x; git worktree add -q ../linked; ln -s linked ../alias");
  const Checkout app = at("alias/app");
  EXPECT_EQ(app.folder, scratch_.path("linked/app"));
  EXPECT_EQ(app.root, scratch_.path("linked"));
  EXPECT_EQ(app.project, scratch_.path("repo/app"));
  EXPECT_NE(app.id, at("repo/app").id);
  EXPECT_EQ(at("linked").project, scratch_.path("repo"));
}

TEST_F(CheckoutAt, ASubmoduleIsOneProjectInEveryWorktree) {
  host(R"(git clone -q . ../lib; git submodule add -q ../lib lib; git commit -qm lib
git worktree add -q ../linked; git -C ../linked submodule update -q --init
git -C lib worktree add -q ../../lib-linked)");
  for (const char* name : {"repo/lib", "linked/lib", "lib-linked"})
    EXPECT_EQ(at(name).project, scratch_.path("repo/lib")) << name;
}

TEST_F(CheckoutAt, ForgedFilesJoinNoProjectAndMoveNoRoot) {
  host(R"(git worktree add -q ../linked; cd ..; mkdir copied common posing
cp linked/.git copied/
git -C common init -q; echo $TOP/repo/.git > common/.git/commondir
git clone -q --bare repo posing/bare; git -C posing/bare worktree add -q ../tree
git -C posing/bare config core.worktree $TOP/repo
git -C repo config core.worktree $TOP)");
  EXPECT_EQ(at("copied").project, scratch_.path("copied"));
  EXPECT_EQ(at("common").project, scratch_.path("common"));
  EXPECT_EQ(at("posing/tree").project, scratch_.path("posing/bare"));
  EXPECT_EQ(at("repo").root, scratch_.path("repo"));
}

TEST_F(CheckoutAt, APlainFolderIsItsOwnRootAndAFileIsRefused) {
  scratch_.write("plain/file");
  EXPECT_EQ(at("plain").root, scratch_.path("plain"));
  EXPECT_THROW(at("plain/file"), Error);
}

}  // namespace
}  // namespace odh::checkouts
