// odh-shim: stands on both sides of a backend that cannot host the guard.
//
//   odh-shim                       inside: starts the command, and says how it ended
//   odh-shim keep FOLDER ARGV...   outside: starts the backend, and ends all that it leaves
//   odh-shim check                 for a probe: says that it ran, and what the sandbox refuses

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>

#include "base/channel.h"
#include "base/clock.h"
#include "base/environment.h"
#include "base/exec.h"
#include "base/spawn.h"
#include "protocol/messages.h"
#include "shim/offspring.h"

namespace odh::shim {
namespace {

using namespace protocol;

void enter(const std::string& folder) {
  check(::chdir(folder.c_str()), "cannot enter " + printable(folder));
}

pid_t start_command(const Channel& runner, const Message& message) {
  const auto start = message.as<ShimStart>();
  Environment env(start.env);
  const Environment own = Environment::current();
  for (const std::string& name : start.kept_variables) {
    if (!own.get(name).empty()) env.set(name, own.get(name));
  }
  enter(start.cwd);
  runner.send(Ready{});
  const pid_t command = check(::fork(), "cannot start the command");
  if (command != 0) return command;
  for (int stream = 0; stream < 3; ++stream) ::dup2(message.fds[stream].get(), stream);
  ::close_range(3, ~0U, 0);
  exec_command(start.argv, env.entries(), start.signal_mask);
}

void supervise(const Channel& runner) {
  const Offspring offspring;
  ::prctl(PR_SET_DUMPABLE, 0);  // Or the command could take the channel.
  std::optional<Message> message = runner.receive();
  if (!message || !message->is<ShimStart>() || message->fds.size() != 3) {
    throw Error("the backend did not pass its stdin on as it is");
  }
  const pid_t command = start_command(runner, *message);
  message.reset();
  std::optional<int> status;
  while (!status) {
    pollfd ready[] = {{runner.fd(), POLLIN}, {offspring.fd(), POLLIN}};
    ::poll(ready, 2, -1);
    status = offspring.reap(command);
    if (status || ready[0].revents == 0) continue;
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
void keep(const Channel& runner, const std::string& folder, Strings argv) {
  const Offspring offspring;
  enter(folder);
  const pid_t launcher =
      spawn({std::move(argv), current_environment_entries(), {runner.fd(), 1, 2}});
  // Once the runner has hung up, the backend has a moment to tidy up after itself.
  std::optional<std::int64_t> deadline;
  while (!offspring.reap(launcher) && (!deadline || steady_ms() < *deadline)) {
    pollfd ready[] = {{deadline ? -1 : runner.fd(), POLLRDHUP}, {offspring.fd(), POLLIN}};
    ::poll(ready, 2, deadline ? 50 : -1);
    if (ready[0].revents != 0) deadline = steady_ms() + kGraceMs / 2;
  }
  Offspring::end_all();
}

}  // namespace
}  // namespace odh::shim

int main(int count, char** args) {
  using namespace odh;
  const Strings words(args + 1, args + count);
  if (words == Strings{"check"}) {
    std::puts(::socket(AF_UNIX, SOCK_STREAM, 0) < 0 ? "started without Unix sockets" : "started");
    return 0;
  }
  block_all_signals();
  const Channel runner{Fd(STDIN_FILENO)};
  try {
    if (words.size() > 2 && words[0] == "keep") {
      shim::keep(runner, words[1], {words.begin() + 2, words.end()});
    } else {
      shim::supervise(runner);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return protocol::kSetupFailed;
  }
}
