#pragma once

#include <cstdint>
#include <vector>

#include "egress/stream.h"

namespace odh::egress {

/// Moves bytes between sockets. Linux does it inside the kernel. The few pipes that this takes are
/// lent out only while bytes are in flight; when slow readers hold them all, the rest is copied.
class Relay {
 public:
  static constexpr std::uint64_t kUntilEnd = UINT64_MAX;

  /// Moves `size` bytes, starting with what `from` has buffered. Throws if there are fewer.
  Task<> move(Stream& from, Stream& to, std::uint64_t size);

  /// Moves bytes both ways until both are done. The end of one direction is passed on.
  Task<> join(Stream& a, Stream& b);

 private:
  class Loan;
  /// Moves up to `size` bytes and returns how many; 0 at the end of the stream.
  Task<std::uint64_t> move_some(Stream& from, Stream& to, std::uint64_t size);
  static Task<std::uint64_t> copy_buffered(Stream& from, Stream& to, std::uint64_t size);
  Task<> one_way(Stream& from, Stream& to);

  std::vector<Pipe> idle_;
  std::size_t lent_ = 0;
};

}  // namespace odh::egress
