#pragma once

#include <gmock/gmock.h>

#include "scratch.h"
#include "setup/changes.h"
#include "setup/setup.h"

namespace odh::setup {

class Home : public ::testing::Test {
 protected:
  std::string text(const std::string& name) const {
    return read_settings(home.path(name)).value_or("missing");
  }
  Json json(const std::string& name) const { return parse_json(text(name)); }

  const testing::Scratch home;
  const Environment env{{"HOME=" + home.path()}};
  Context context{env, Locations::from(env), {"/opt/odh"}};
};

}  // namespace odh::setup
