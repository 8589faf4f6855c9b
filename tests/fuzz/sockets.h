#pragma once

#include "base/channel.h"
#include "base/socket.h"

namespace odh::fuzz {

/// A connection whose far end has said all that it will. That must fit in the socket's buffer.
struct Conversation {
  explicit Conversation(std::string_view said) {
    std::tie(near, far) = socket_pair();
    write_all(far.get(), said);
    end_sending(far.get());
  }

  /// Call it once `near` is closed.
  std::string answer() const {
    std::string all;
    char buffer[4096];
    for (std::ptrdiff_t count = 0; (count = receive_some(far.get(), buffer)) > 0;) {
      all.append(buffer, count);
    }
    return all;
  }

  Fd near, far;
};

}  // namespace odh::fuzz
