#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "checkouts/private_git.h"
#include "scratch.h"

namespace odh::checkouts {

/// Real git on both sides. The container is bubblewrap, with the mounts that odh asks for.
class Rig : public ::testing::Test {
 protected:
  Rig();

  /// These run a script in the checkout and return what it printed. It must succeed. It can call
  /// `commit NAME`, which commits a new file of that name.
  std::string host(const std::string& script) const;
  std::string inside(const std::string& script) const;

  /// As a new container does, with the checkout of `folder` at /work unless `binds` are given.
  void start(const std::string& folder = "repo", std::vector<runtimes::Mount> binds = {});
  PrivateGit git() const { return {checkout_, scratch_.path("store"), env_}; }
  virtual void exchange();
  /// Exchanges until there is no news.
  void settle();
  static std::string text_of(const Notices& notices);
  std::string notices() const { return text_of(git().notices()); }
  /// The host's ref for work that could not come home.
  std::string kept(const std::string& name) const {
    return "refs/odh/" + checkout_.id + "/" + name;
  }
  /// Same HEAD, nothing to commit, nothing to tell.
  virtual void expect_in_step();

  testing::Scratch scratch_;
  Environment env_;
  Checkout checkout_;
  std::vector<runtimes::Mount> mounts_;
  int runs_inside_ = 0;

  Strings container(const Strings& argv) const;

 private:
  std::string output_of(const Strings& argv, const std::string& script) const;
};

}  // namespace odh::checkouts
