#pragma once

#include <odh/plugin.h>

#include <string>
#include <string_view>

#include "base/files.h"
#include "base/locations.h"

namespace odh::plugin_host {

inline constexpr const char* kPluginSuffix = kSystem == System::windows ? ".dll" : ".so";

/// The bytes of a trusted plugin file, which must still have `stamp`. Throws Problem.
std::string read_plugin(const std::string& path, const FileStamp& stamp, const Install& install);

/// Loads a private copy of `bytes` for good, so that overwriting or truncating the file cannot
/// crash this process, and returns what its entry function gives. Throws Problem.
const odh_plugin* load_library(std::string_view bytes);

}  // namespace odh::plugin_host
