#pragma once

#include <string>

#include "fetch/repository.h"

namespace odh::fetch {

struct Archive {
  std::string digest;  ///< An OCI feature's is that of its manifest.
  std::string bytes;
};

/// An OCI or tarball feature, verified. `pin` is the digest that it must have, or "".
Archive download(const features::Reference& reference, const std::string& pin, Client& client,
                 const Environment& env);

}  // namespace odh::fetch
