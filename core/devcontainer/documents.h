#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/text.h"

// The texts that settings come from. Each function throws UsageError that names `origin` and the
// line. Settings that are null are left out, and those of old editors move to `customizations`.
namespace odh::devcontainer {

inline constexpr const char* kMetadataLabel = "devcontainer.metadata";

Json parse_document(std::string_view text, const std::string& origin);

/// A devcontainer.json. It names an image, a Dockerfile or Compose files.
Json parse_config(std::string_view text, const std::string& origin);

/// The entries of an image's label, with only the settings that a label can have.
Json::Array parse_label(std::string_view text, const std::string& origin);

/// A devcontainer-feature.json.
Json parse_feature(std::string_view text, const std::string& origin);
/// What a feature adds to the merged settings.
Json settings_of_feature(const Json& metadata);

/// Those of a config's settings that a label can have too.
Json mergeable_settings(const Json& config);

/// The paths of a config's Dockerfile and context, in either spelling. Null where it gives none.
struct BuildPaths {
  Json dockerfile, context;
};
BuildPaths build_paths_of(const Json& config);

/// A sentence for each of a config's settings that has no effect.
Strings ignored_settings(const Json& config, const std::string& origin);

}  // namespace odh::devcontainer
