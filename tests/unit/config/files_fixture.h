#pragma once

#include "config/load.h"
#include "config/project.h"
#include "config/reading.h"
#include "scratch.h"

namespace odh::config::testing {

class Files : public ::testing::Test {
 protected:
  std::string load_refusal(const std::string& flag = "") const {
    return refusal([&] { load(env, flag, home.path()); });
  }
  std::string project_refusal() const {
    return refusal([&] { load_project(home.path("w"), home.path()); });
  }

  odh::testing::Scratch home;
  Environment env{{"HOME=" + home.path()}};
  const std::string ini_name = ".config/opendevhub/odh.ini";
  const std::string json_name = ".config/opendevhub/odh.json";
};

}  // namespace odh::config::testing
