#include "egress/relay.h"

#include <algorithm>

#include "base/error.h"

namespace odh::egress {

Task<std::uint64_t> Relay::copy_buffered(Stream& from, Stream& to, std::uint64_t size) {
  const std::uint64_t count = std::min<std::uint64_t>(size, from.buffered().size());
  co_await to.write(from.take(count));
  co_return count;
}

Task<> Relay::move(Stream& from, Stream& to, std::uint64_t size) {
  for (std::uint64_t left = size; left > 0;) {
    const std::uint64_t count = co_await move_some(from, to, left);
    if (count == 0 && size == kUntilEnd) break;
    if (count == 0) throw Error("the connection ended too early");
    left -= count;
  }
}

Task<> Relay::one_way(Stream& from, Stream& to) {
  Task<> moving = move(from, to, kUntilEnd);
  co_await moving.finished();
  // After a failure too: a peer that has stopped reading may have had a last word for the other.
  to.end_writing();
}

Task<> Relay::join(Stream& a, Stream& b) {
  Task<> there = one_way(a, b);
  Task<> back = one_way(b, a);
  co_await there.finished();
  co_await back.finished();
}

}  // namespace odh::egress
