#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"
#include "features/reference.h"

namespace odh::features {

struct Feature {
  std::string written;  ///< Its reference.
  Json options;         ///< As written.
  std::string folder;   ///< A private copy of its files; "" if they could not be had.
  std::string digest;
  std::string problem;  ///< Why not.
  /// It was not fetched, since even that needs approval: it is a URL on this machine or its
  /// network.
  bool withheld = false;

  Reference reference;
  Json values;    ///< `options` with variables replaced.
  Json metadata;  ///< Its devcontainer-feature.json.
  /// Equal for features that are installed only once: the same files with the same values.
  std::string identity;
  Strings needs;  ///< The identities of what it depends on.

  std::string failure() const { return "cannot get the feature " + written + ": " + problem; }
};

}  // namespace odh::features
