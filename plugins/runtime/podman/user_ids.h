#pragma once

#include "engine/engine.h"

namespace odh::runtime {

struct UserIds {
  std::string uid, gid;
};

/// The numbers of USER or USER:GROUP in an image, which is named by its id. Nothing of the image is
/// run. Throws if the image has no such user.
UserIds ids_in_image(const Engine& engine, const std::string& image, const std::string& user);

}  // namespace odh::runtime
