#pragma once

#include <string>

#include "base/environment.h"

namespace odh::checkouts {

/// A folder that an environment is made for. All paths are real.
struct Checkout {
  std::string folder;   ///< Holds the devcontainer config.
  std::string root;     ///< The top of its git checkout; the same as `folder` if there is none.
  std::string project;  ///< `folder`'s counterpart in the repository's main checkout.
  std::string id;       ///< 12 hex digits that stand for `folder`.
};

/// Runs no program. Nothing that a checkout's files say can make it part of another's project, or
/// move its root.
Checkout checkout_at(const std::string& folder, const Environment& env);

}  // namespace odh::checkouts
