#pragma once

#include "config/config.h"
#include "plugin_host/loader.h"

namespace odh::plugin_host {

/// What the config and the caller's variables make of a plugin.
Recipe recipe_for(const PluginFile& file, const config::Config& config, const Environment& env);

}  // namespace odh::plugin_host
