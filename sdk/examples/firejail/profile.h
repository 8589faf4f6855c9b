#pragma once

#include <odh/sandbox.hpp>

/// The firejail profile that shows a command only what `request.paths` grant.
std::string profile_for(const odh::sdk::SandboxRequest& request);
