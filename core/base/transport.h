#pragma once

#include <string_view>
#include <vector>

#include "base/fd.h"

// How a Channel's bytes travel. Both return false if the other end has gone.
namespace odh::transport {

bool send(int channel, std::string_view bytes, const std::vector<int>& fds);

/// Fills `buffer`, collecting any descriptors that arrive with it.
bool receive(int channel, void* buffer, std::size_t size, std::vector<Fd>& fds);

}  // namespace odh::transport
