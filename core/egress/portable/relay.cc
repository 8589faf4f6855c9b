#include "egress/relay.h"

namespace odh::egress {

Task<std::uint64_t> Relay::move_some(Stream& from, Stream& to, std::uint64_t size) {
  if (from.buffered().empty()) co_await from.fill();
  co_return co_await copy_buffered(from, to, size);
}

}  // namespace odh::egress
