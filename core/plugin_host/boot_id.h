#pragma once

#include <string>

namespace odh::plugin_host {

/// Differs after every boot, and between machines that share a home folder.
std::string boot_id();

}  // namespace odh::plugin_host
