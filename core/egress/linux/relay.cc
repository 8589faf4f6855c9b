#include "egress/relay.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"

namespace odh::egress {
namespace {

constexpr std::size_t kMaxPipes = 16;
constexpr std::uint64_t kPipeSize = 256 << 10;

ssize_t splice_some(int from, int to, std::size_t size) {
  return ::splice(from, nullptr, to, nullptr, size, SPLICE_F_NONBLOCK | SPLICE_F_MOVE);
}

}  // namespace

/// A borrowed pipe, if one was to be had. One with bytes left in it is never lent again.
class Relay::Loan {
 public:
  explicit Loan(Relay& relay) : relay_(relay) {
    if (!relay.idle_.empty()) {
      pipe = std::move(relay.idle_.back());
      relay.idle_.pop_back();
    } else if (int ends[2]; relay.lent_ < kMaxPipes && ::pipe2(ends, O_CLOEXEC) == 0) {
      pipe = {Fd(ends[0]), Fd(ends[1])};
      ::fcntl(ends[0], F_SETPIPE_SZ, static_cast<int>(kPipeSize));
    }
    if (pipe.read) ++relay.lent_;
  }
  Loan(const Loan&) = delete;
  ~Loan() {
    if (!pipe.read) return;
    --relay_.lent_;
    if (held == 0) relay_.idle_.push_back(std::move(pipe));
  }

  Pipe pipe;
  std::size_t held = 0;

 private:
  Relay& relay_;
};

Task<std::uint64_t> Relay::move_some(Stream& from, Stream& to, std::uint64_t size) {
  co_await from.loop().yield();
  while (from.buffered().empty()) {
    std::optional<Loan> loan(std::in_place, *this);
    if (!loan->pipe.read) {
      co_await from.fill();
      break;
    }
    const ssize_t count = splice_some(from.fd(), loan->pipe.write.get(), std::min(size, kPipeSize));
    if (count < 0 && errno != EAGAIN) from.throw_broken();
    if (count < 0) {
      loan.reset();
      co_await from.readable.wait();
      continue;
    }
    for (loan->held = count; loan->held > 0;) {
      const ssize_t sent = splice_some(loan->pipe.read.get(), to.fd(), loan->held);
      if (sent < 0 && errno != EAGAIN) to.throw_broken();
      if (sent < 0) {
        co_await to.writable.wait();
      } else {
        loan->held -= sent;
      }
    }
    co_return count;
  }
  co_return co_await copy_buffered(from, to, size);
}

}  // namespace odh::egress
