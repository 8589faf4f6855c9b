#pragma once

#include <optional>
#include <string>

#include "base/environment.h"
#include "resolve/repository.h"

namespace odh::checkouts {

/// A folder that an environment is made for. All paths are real.
struct Checkout {
  std::string folder;   ///< Holds the devcontainer config.
  std::string root;     ///< The top of its git checkout; the same as `folder` if there is none.
  std::string project;  ///< `folder`'s counterpart in the repository's main checkout.
  std::string id;       ///< 12 hex digits that stand for `folder`.
};

/// Runs no program. Nothing that a checkout's files say can make it part of another's project, or
/// widen its root. `folder` is absolute. Throws Error if it is not a folder.
Checkout checkout_at(const std::string& folder, const Environment& env);

/// False if its ".git" leads to a folder that does not name the checkout in turn.
bool is_genuine(const resolve::Repository& repository);

/// The genuine repository that is checked out at `root`, if there is one and it can be read.
std::optional<resolve::Repository> repository_at(const std::string& root, const Environment& env);

/// 12 hex digits that stand for a path.
std::string id_of(const std::string& path);

}  // namespace odh::checkouts
