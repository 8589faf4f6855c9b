#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "base/environment.h"
#include "features/cache.h"
#include "features/feature.h"

namespace odh::features {

/// odh-fetch's status for a server that is nearer than it was allowed to go.
inline constexpr int kTooNear = 3;
/// It ends itself with SIGALRM after this time.
inline constexpr int kFetchSeconds = 120;

/// In the folder that it fills for an image.
inline constexpr const char* kImageFile = "/image.json";

struct Remote {
  Cache cache;
  Environment env;  ///< With no workspace's folder on its PATH.
  std::stop_token stop;

  /// The feature as it was last fetched. `pin` is the digest that it must have, or "".
  std::optional<Cache::Entry> cached(const Reference& reference, const std::string& pin) const;

  /// Sets the feature's files or its problem. If the server fails, what is cached serves.
  /// Throws Error if it is stopped.
  void fetch(Feature& feature, const std::string& pin, bool approved) const;

  /// Has the cache hold the settings of an image under its name, as its registry has them now.
  /// Returns why that failed, or "". Throws Error if it is stopped.
  std::string fetch_image(const std::string& name) const;
};

}  // namespace odh::features
