#pragma once

#include <string_view>

// The settings that need no approval. Any other does.
namespace odh::review {

/// Of devcontainer.json: it acts inside the container, or odh does not act on it.
bool is_harmless(std::string_view key);
/// Nothing in it reaches the container or the engine, so its variables are not read.
bool is_for_editors(std::string_view key);

/// Of a Compose service: it acts only inside the project's containers, or has a change of its own.
bool needs_no_mention(std::string_view key);

}  // namespace odh::review
