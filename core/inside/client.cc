#include "inside/client.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "base/channel.h"
#include "base/clock.h"
#include "base/exec.h"
#include "base/pause.h"
#include "inside/receiving.h"

namespace odh::inside {
namespace {

constexpr int kPatienceMs = 30'000;

/// Hangs up when stopped, or when the time is up: a container can stall in mid-message.
class Watchdog {
 public:
  Watchdog(int stream, int timeout_ms, const std::stop_token& stop)
      : on_stop_(stop, [stream] { hang_up(stream); }) {
    if (timeout_ms < 0) return;
    timer_ = std::jthread([=](const std::stop_token& done) {
      if (pause_for(timeout_ms, done)) hang_up(stream);
    });
  }

 private:
  std::stop_callback<std::function<void()>> on_stop_;
  std::jthread timer_;
};

/// On a new stream.
template <class Reply>
Reply ask(const Fd& stream, const auto& request, int timeout_ms, const std::stop_token& stop) {
  const Channel channel(Fd::copy_of(stream.get()));
  const Watchdog watchdog(channel.fd(), timeout_ms, stop);
  channel.send(request);
  const std::optional<Message> reply =
      receive_from_helper(channel.fd()) ? receive_from_helper(channel.fd()) : std::nullopt;
  if (stop.stop_requested()) throw Error("cancelled");
  if (!reply || !reply->is<Reply>()) throw Error("the container does not answer. See `odh logs`.");
  return reply->as<Reply>();
}

void pass_signal(const Channel& channel, const Caller& caller) {
  const int number = take_signal(caller.signals).number;
  if (number == SIGWINCH) {
    channel.send(size_of(caller.in));
  } else if (number != 0) {
    channel.send(Signal{number});
  }
}

void pass_input(const Channel& channel, int in) {
  char buffer[60'000];
  const ssize_t count = in < 0 ? 0 : ::read(in, buffer, sizeof buffer);
  channel.send(Input{std::string(buffer, std::max<ssize_t>(count, 0))});
}

}  // namespace

Resize size_of(int terminal) {
  winsize size{};
  ::ioctl(terminal, TIOCGWINSZ, &size);
  return {size.ws_row, size.ws_col};
}

bool is_ready(int stream, const std::stop_token& stop) {
  const Watchdog watchdog(stream, kPatienceMs, stop);
  const auto first = receive_from_helper(stream);
  return first && first->is<Ready>();
}

Fd dial(Fd stream, const std::string& host, std::uint16_t port, const std::stop_token& stop) {
  require_success(ask<Outcome>(stream, Dial{host, port}, kPatienceMs, stop));
  return stream;
}

Usage usage_of(const Fd& stream, const std::string& container) {
  constexpr int kMeasuringMs = 3000;
  return ask<Usage>(stream, Measure{container}, kMeasuringMs, {});
}

int run_command(Fd stream, const Start& start, const Caller& caller) {
  const Channel channel(std::move(stream));
  const Watchdog watchdog(channel.fd(), caller.timeout_ms, caller.stop);
  const std::int64_t deadline = steady_ms() + caller.timeout_ms;
  const std::string program = printable(start.argv.at(0));
  channel.send(start);
  if (caller.in < 0) pass_input(channel, -1);
  for (bool may_send = true;;) {
    const unsigned ready =
        wait_any_readable(std::array{channel.fd(), may_send ? caller.in : -1, caller.signals}, -1);
    if ((ready & 4) != 0) pass_signal(channel, caller);
    if ((ready & 2) != 0) {
      pass_input(channel, caller.in);
      may_send = false;
    }
    if ((ready & 1) == 0) continue;
    const auto message = receive_from_helper(channel.fd());
    if (caller.stop.stop_requested()) throw Error("cancelled");
    if (caller.timeout_ms >= 0 && steady_ms() >= deadline)
      throw Error(program + " took too long in the container");
    if (!message) throw Error("the container went away while " + program + " ran. See `odh logs`.");
    if (message->is<Exit>()) return message->as<Exit>().status & 0xFF;
    may_send |= message->is<Taken>();
    if (!message->is<Output>()) continue;
    const auto output = message->as<Output>();
    caller.output(output.stream == 1 ? 1 : 2, output.bytes);
  }
}

}  // namespace odh::inside
