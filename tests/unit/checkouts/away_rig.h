#pragma once

#include "base/error.h"
#include "base/spawn.h"
#include "checkouts/away_git.h"
#include "checkouts/rig.h"

namespace odh::checkouts {

/// The container sees a volume and the real odh-inside, and nothing of the checkout.
class Away : public Rig {
 protected:
  Away() {
    make_folders(scratch_.path("volume"));
    mounts_ = {{"bind", scratch_.path("volume"), "/work"},
               {"bind", ODH_HELPER, "/helper", {"readonly"}}};
  }

  AwayGit away() const { return {checkout_, scratch_.path("store"), env_}; }
  std::string send(const std::string& folder = "repo") {
    checkout_ = checkout_at(scratch_.path(folder), env_);
    return away().send(run_, "/helper", "/work");
  }
  void exchange() override { away().exchange(run_); }
  /// Same HEAD, clean files, nothing to tell.
  void expect_in_step() override {
    exchange();
    Rig::expect_in_step();
  }

  /// The link breaks once the program of this number has run, before its status is known.
  int breaks_after_ = -1;
  RunInside run_ = [this](const Strings& argv, int in, int out, int err, int) {
    if (runs_inside_ == breaks_after_) throw Error("unreachable");
    const int status = wait_for(spawn({container(argv), env_.entries(), {in, out, err}}));
    if (++runs_inside_ == breaks_after_) throw Error("unreachable");
    return status;
  };
};

}  // namespace odh::checkouts
