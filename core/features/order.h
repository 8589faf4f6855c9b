#pragma once

#include <vector>

#include "features/feature.h"

namespace odh::features {

/// Equal for equal values, and ordered as the specification orders them.
std::string values_key(const Json& values);

/// The specification's order: in rounds of those whose dependsOn and installsAfter are met, where
/// the earliest of `first` holds back all others. Relative paths start at `folder`. Throws
/// UsageError for a cycle.
std::vector<Feature> in_install_order(std::vector<Feature> features, const Strings& first,
                                      const std::string& folder);

}  // namespace odh::features
