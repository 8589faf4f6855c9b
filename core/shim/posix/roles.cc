#include "shim/roles.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>

#include "base/channel.h"
#include "base/clock.h"
#include "base/environment.h"
#include "base/exec.h"
#include "base/spawn.h"
#include "protocol/messages.h"
#include "shim/offspring.h"
#include "shim/process_tree.h"

namespace odh::shim {
namespace {

using namespace protocol;

void enter(const std::string& folder) {
  check(::chdir(folder.c_str()), "cannot enter " + printable(folder));
}

pid_t start_command(const Channel& runner, const Message& message) {
  const auto start = message.as<ShimStart>();
  const Strings env = start.environment();
  enter(start.cwd);
  runner.send(Ready{});
  const pid_t command = check(::fork(), "cannot start the command");
  if (command != 0) return command;
  for (int stream = 0; stream < 3; ++stream) ::dup2(message.fds[stream].get(), stream);
  close_from(3);
  exec_command(start.argv, env, start.signal_mask);
}

void supervise(const Channel& runner) {
  const Offspring offspring;
  refuse_tracing();  // Or the command could take the channel.
  std::optional<Message> message = runner.receive();
  if (!message || !message->is<ShimStart>() || message->fds.size() != 3) {
    throw Error("the backend did not pass its stdin on as it is");
  }
  const pid_t command = start_command(runner, *message);
  message.reset();
  std::optional<int> status;
  while (!status) {
    const unsigned ready = wait_any_readable(std::array{runner.fd(), offspring.fd()}, -1);
    status = offspring.reap(command);
    if (status || (ready & 1) == 0) continue;
    message = runner.receive();
    if (!message) status = 128 + SIGKILL;
    const int signal = message ? message->as<Signal>().number : SIGKILL;
    if (!message || !message->is<SignalAll>() || !Offspring::signal_all(signal))
      ::kill(command, signal);
  }
  Offspring::end_all();
  runner.send(Exited{.status = *status});
}

/// It holds the channel without reading, so that the runner sees it close when all have gone.
/// Descriptor 3 is a pipe that the runner closes when it has finished, or died.
void keep(const Channel& runner, const std::string& folder, Strings argv) {
  constexpr int kLifeline = 3;
  const Offspring offspring;
  enter(folder);
  const pid_t launcher =
      spawn({std::move(argv), current_environment_entries(), {runner.fd(), 1, 2}});
  // Once the runner has hung up, the backend has a moment to tidy up after itself.
  std::optional<std::int64_t> deadline;
  while (!offspring.reap(launcher) && (!deadline || steady_ms() < *deadline)) {
    const std::array watched{deadline ? -1 : kLifeline, offspring.fd()};
    if ((wait_any_readable(watched, deadline ? 50 : -1) & 1) != 0)
      deadline = steady_ms() + kGraceMs / 2;
  }
  Offspring::end_all();
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);  // The server would, but it may have been killed.
}

}  // namespace

void play_role(const Strings& args) {
  if (args == Strings{"check"}) {
    std::puts(::socket(AF_UNIX, SOCK_STREAM, 0) < 0 ? "started without Unix sockets" : "started");
    return;
  }
  block_all_signals();
  const Channel runner{Fd(STDIN_FILENO)};
  if (args.size() > 2 && args[0] == "keep") {
    keep(runner, args[1], {args.begin() + 2, args.end()});
  } else {
    supervise(runner);
  }
}

}  // namespace odh::shim
