#pragma once

#include <string>
#include <string_view>

#include "features/reference.h"
#include "fetch/client.h"

namespace odh::fetch {

struct Archive {
  std::string digest;  ///< An OCI feature's is that of its manifest.
  std::string bytes;
};

/// An OCI or tarball feature, verified. `pin` is the digest that it must have, or "".
Archive download(const features::Reference& reference, const std::string& pin, Client& client,
                 const Environment& env);

/// The value of a parameter of a WWW-Authenticate header; "" if it has none.
std::string challenge_parameter(std::string_view challenge, std::string_view name);

}  // namespace odh::fetch
