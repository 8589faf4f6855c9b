#pragma once

#include <string>

#include "config/config.h"
#include "config/source.h"
#include "config/srt_glob.h"

namespace odh::config {

/// Holds the same JSON as the file, and is used in its place.
inline constexpr const char* kSrtVariable = "OPENCODE_SANDBOX_CONFIG";

inline std::string srt_settings_file(const std::string& home) {
  return home + "/.srt-settings.json";
}

/// Lays settings in the format of Anthropic's sandbox runtime over `config`, and names what is not
/// honoured in its notices. Throws UsageError for a denial that odh cannot enforce.
/// The result holds while each returned glob still matches the same.
Expansions apply_srt_settings(Config& config, const Json& document, const Source& source);

}  // namespace odh::config
