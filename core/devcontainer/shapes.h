#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

// The type of each setting, and what its text may be. Messages never repeat a value, which may
// come from a host variable.
namespace odh::devcontainer {

/// Throws UsageError, "`origin`:`line`: `problem`", and without the line if it is 0.
[[noreturn]] void refuse_at(const std::string& origin, int line, const std::string& problem);

/// Whether a devcontainer.json may have this key.
bool is_setting(std::string_view key);

/// Checks the members of a config, or of a label's entry, that are settings.
void check_types(const Json& settings, const std::string& origin);
/// The same for a devcontainer-feature.json.
void check_feature_types(const Json& metadata, const std::string& origin);

/// Once variables are replaced: checks what goes into a Dockerfile, a script or a request.
void check_texts(const Json& settings, const std::string& origin);

}  // namespace odh::devcontainer
