#include "inside/client.h"

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/channel.h"
#include "base/clock.h"
#include "base/exec.h"

namespace odh::inside {
namespace {

/// A container can stop in mid-message, and must not be able to hold its caller for ever.
void limit_waits(int stream) {
  const timeval patience{30, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    ::setsockopt(stream, SOL_SOCKET, option, &patience, sizeof patience);
  }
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
  limit_waits(stream);
  const std::stop_callback wake(stop, [&] { hang_up(stream); });
  const auto first = Channel(Fd::copy_of(stream)).receive();
  return first && first->is<Ready>();
}

int run_command(Fd stream, const Start& start, const Caller& caller) {
  const Channel channel(std::move(stream));
  const std::stop_callback wake(caller.stop, [&] { hang_up(channel.fd()); });
  const std::int64_t deadline = steady_ms() + caller.timeout_ms;
  const std::string program = printable(start.argv.at(0));
  channel.send(start);
  if (caller.in < 0) pass_input(channel, -1);
  for (bool may_send = true;;) {
    const int left = caller.timeout_ms < 0 ? -1 : static_cast<int>(deadline - steady_ms());
    if (caller.timeout_ms >= 0 && left <= 0)
      throw Error(program + " took too long in the container");
    const unsigned ready = wait_any_readable(
        std::array{channel.fd(), may_send ? caller.in : -1, caller.signals}, left);
    if ((ready & 4) != 0) pass_signal(channel, caller);
    if ((ready & 2) != 0) {
      pass_input(channel, caller.in);
      may_send = false;
    }
    if ((ready & 1) == 0) continue;
    const auto message = channel.receive();
    if (caller.stop.stop_requested()) throw Error("cancelled");
    if (!message) throw Error("the container went away while " + program + " ran. See `odh logs`.");
    if (message->is<Exit>()) return message->as<Exit>().status & 0xFF;
    may_send |= message->is<Taken>();
    if (!message->is<Output>()) continue;
    const auto output = message->as<Output>();
    caller.output(output.stream == 1 ? 1 : 2, output.bytes);
  }
}

}  // namespace odh::inside
