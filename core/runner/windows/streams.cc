#include "runner/windows/streams.h"

#include "base/detached.h"
#include "base/error.h"
#include "base/windows/named_pipe.h"

namespace odh::runner {
namespace {

constexpr std::size_t kChunk = 1 << 16;

// Each closes its pipe when the caller's stream ends or fails, so that the command notices too.
void feed(Fd pipe) try {
  std::string bytes;
  while (!(bytes = read_some(0, kChunk)).empty() && write_pipe(pipe.get(), bytes)) {
  }
} catch (const Error&) {
  return;
}

void drain(Fd pipe, int stream, const GiveUp& give_up) try {
  std::vector<char> buffer(kChunk);
  while (const std::size_t count = read_pipe(pipe.get(), buffer, give_up)) {
    if (handle_of(stream) != INVALID_HANDLE_VALUE) write_all(stream, {buffer.data(), count});
  }
} catch (const Error&) {
  return;
}

}  // namespace

Streams::Streams(Fd in, Fd out, Fd err) {
  // The caller's stdin may never end.
  run_detached([in = std::move(in)]() mutable { feed(std::move(in)); });
  const GiveUp give_up = [this] { return over_.load(); };
  outputs_.emplace_back(drain, std::move(out), 1, give_up);
  outputs_.emplace_back(drain, std::move(err), 2, give_up);
}

Streams::~Streams() {
  over_ = true;
  for (std::thread& output : outputs_) output.join();
}

}  // namespace odh::runner
