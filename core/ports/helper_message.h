#pragma once

#include "egress/stream.h"
#include "inside/receiving.h"

namespace odh::ports {

/// As inside::receive_from_helper, without blocking. Throws Error at the end of the stream too.
inline egress::Task<Message> next_message(egress::Stream& stream) {
  const std::string header = co_await stream.read(inside::kHeaderBytes);
  Message message = inside::announced_by(header);
  message.body = co_await stream.read(message.body.size());
  co_return std::move(message);
}

}  // namespace odh::ports
