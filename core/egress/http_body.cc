#include "egress/http_body.h"

#include <charconv>

#include "egress/http_rewrite.h"

namespace odh::egress {
namespace {

constexpr std::string_view kEndOfLine = "\r\n";
constexpr std::size_t kMaxChunkLine = 4096;

std::string chunk_line(std::uint64_t size) {
  char digits[16];
  return std::string(digits, std::to_chars(digits, std::end(digits), size, 16).ptr) + "\r\n";
}

/// Frames the chunks afresh, so that the receiver cannot read their sizes differently than we did.
class ChunkMover {
 public:
  ChunkMover(Relay& relay, Stream& from, Stream& to) : relay_(relay), from_(from), to_(to) {}

  Task<> run() {
    for (;;) {
      const std::string line = co_await read_line(kMaxChunkLine);
      const std::uint64_t size = parse_chunk_size(line);
      unsent_ += chunk_line(size);
      if (size == 0) break;
      if (size <= from_.buffered().size()) {
        unsent_ += from_.take(size);
      } else {
        co_await flush();
        co_await relay_.move(from_, to_, size);
      }
      const std::string end = co_await read_line(kMaxChunkLine);
      if (end != kEndOfLine) throw Failure(Failure::Kind::bad_request, "a chunk is too long");
      unsent_ += end;
    }
    std::string trailer;
    for (std::string line; line != kEndOfLine; trailer += line) {
      line = co_await read_line(kMaxHeadBytes - trailer.size());
    }
    unsent_ += forwarded_trailer(trailer);
    co_await flush();
  }

 private:
  Task<> flush() { return to_.write(std::exchange(unsent_, {})); }

  /// Small chunks are sent together, but nothing is held back while we wait for more.
  Task<std::string> read_line(std::size_t limit) {
    if (from_.buffered().find(kEndOfLine) == std::string_view::npos) co_await flush();
    co_return co_await from_.read_through(kEndOfLine, limit);
  }

  Relay& relay_;
  Stream& from_;
  Stream& to_;
  std::string unsent_;
};

}  // namespace

Task<> move_body(Relay& relay, const HttpHead& head, Stream& from, Stream& to) {
  if (head.body == HttpHead::Body::chunked) {
    ChunkMover mover(relay, from, to);
    co_await mover.run();
  } else if (head.body == HttpHead::Body::sized) {
    co_await relay.move(from, to, head.body_size);
  } else if (head.body == HttpHead::Body::until_close) {
    co_await relay.move(from, to, Relay::kUntilEnd);
  }
}

}  // namespace odh::egress
