#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/fd.h"

namespace odh::runs {

/// Accepts this user's channels at `path`, on a thread, until what it returns is destroyed.
std::shared_ptr<void> listen_for_channels(const std::string& path,
                                          std::function<void(Fd)> on_connection);

}  // namespace odh::runs
