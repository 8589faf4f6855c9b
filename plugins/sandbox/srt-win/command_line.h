#pragma once

#include "srt-win/installation.h"

namespace odh::sandbox::srt_win {

/// Starts the request's argv. Throws if the installation is not usable, if the filters would block
/// the proxy, or if the line is too long for Windows.
sdk::Strings command_line(const Installation& found, const sdk::SandboxRequest& request);

}  // namespace odh::sandbox::srt_win
