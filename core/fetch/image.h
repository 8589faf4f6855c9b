#pragma once

#include "base/json.h"
#include "fetch/repository.h"

namespace odh::fetch {

/// The settings of an image, as find_image of odh.runtime/1 gives them, without fetching a layer.
/// Of several platforms, this machine's. `id` is the digest of that one's manifest.
Json describe_image(const features::Reference& reference, Client& client, const Environment& env);

}  // namespace odh::fetch
