// odh-guard: the first process inside a sandbox. It confines the command, starts it, and answers
// the system calls that the policy has to judge.

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/exec.h"
#include "guard/capabilities.h"
#include "guard/loopback.h"
#include "guard/supervisor.h"
#include "guard/tunnel.h"

namespace odh::guard {
namespace {

constexpr int kChannelFd = 3;

[[noreturn]] void guard(Channel& channel) {
  if (::getpid() != 1) throw Error("the backend did not give the guard a process namespace");
  block_all_signals();
  ::signal(SIGCHLD, SIG_DFL);
  std::optional<Message> message = channel.receive();
  if (!message || !message->is<protocol::Start>()) ::_exit(protocol::kSetupFailed);
  const auto start = message->as<protocol::Start>();
  std::vector<Fd>& fds = message->fds;

  Context context(wire::decode<protocol::GuardSpec>(start.guard_spec), channel,
                  std::move(fds.at(3)), std::move(fds.at(4)));
  reduce_capabilities();
  Covers covers(std::move(context.spec.covers), context.features.mounts);
  Doors doors = open_doors(context.spec);
  Command command = start_command(context, std::span(fds).first(3), start.signal_mask);
  // Only the command may hold the caller's streams, and only the server the listeners.
  fds.clear();
  Supervisor supervisor(context, channel, covers, std::move(command), std::move(doors.dialer));
  channel.send(protocol::Ready{}, numbers_of(doors.for_server));
  doors.for_server.clear();
  wait_for_low_ports(context.spec);
  supervisor.run();
}

}  // namespace
}  // namespace odh::guard

int main(int count, char** args) {
  using namespace odh;
  const bool tunnels = count == 5 && std::string_view(args[1]) == "tunnel";
  Channel channel{Fd(tunnels ? -1 : guard::kChannelFd)};
  try {
    if (tunnels) return guard::tunnel(std::stoi(args[2]), args[3], args[4]);
    guard::guard(channel);
  } catch (const std::exception& error) {
    if (!channel.send(protocol::Failed{error.what()}))
      std::fprintf(stderr, "odh: %s\n", error.what());
  }
  ::_exit(protocol::kSetupFailed);
}
