#pragma once

#include <optional>
#include <string_view>

#include "base/channel.h"

// How the host reads a helper's messages. A Channel would make room for far larger ones.
namespace odh::inside {

inline constexpr std::size_t kHeaderBytes = 8, kLargestMessage = 64 << 10;

/// The message that starts so, with room for its body. Throws Error if that is too large.
Message announced_by(std::string_view header);

/// The next message on a blocking stream; nothing if the other end has gone. Throws Error.
std::optional<Message> receive_from_helper(int stream);

}  // namespace odh::inside
