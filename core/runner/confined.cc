#include "runner/confined.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/memory_file.h"
#include "base/spawn.h"

namespace odh::runner {
namespace {

using namespace protocol;

struct Launched {
  Channel guard;
  Fd errors;
};

Launched launch(const Message& message, const Plan& plan, const Signals& signals) {
  auto [ours, theirs] = socket_pair();
  Pipe errors = make_pipe();
  // The caller's streams go to the command alone. A launcher that held them would keep a pipe open.
  SpawnOptions options{.argv = plan.argv, .env = plan.env, .block_signals = true};
  options.fds = {-1, -1, errors.write.get(), theirs.get()};
  std::vector<Fd> files;
  for (const std::string& file : plan.files) {
    options.fds.push_back(files.emplace_back(memory_file(file)).get());
  }
  for (std::size_t n = 2; n < message.fds.size(); ++n) {
    options.namespaces.push_back(message.fds[n].get());
  }
  spawn(options);
  theirs.reset();
  Channel guard(std::move(ours));
  guard.send(Start{plan.guard_spec, signals.caller_mask()},
             {0, 1, 2, message.fds.at(0).get(), message.fds.at(1).get()});
  return {std::move(guard), std::move(errors.read)};
}

std::string launcher_complaint(const Fd& errors) {
  char text[2048];
  const ssize_t size =
      wait_readable(errors.get(), 1000) ? ::read(errors.get(), text, sizeof text) : 0;
  return size > 0 ? std::string(trim({text, std::size_t(size)})) : "it ended without a word";
}

void relay(const Message& message, const Channel& to) {
  std::vector<int> fds;
  fds.reserve(message.fds.size());
  for (const Fd& fd : message.fds) fds.push_back(fd.get());
  to.send_raw(message.type, message.body, fds);
}

void on_server_message(const Message& message, const Channel* guard) {
  if (message.is<Notice>()) say(message.as<Notice>().text);
  if (message.is<Refusal>()) say(message.as<Refusal>().reason);
  if (guard != nullptr && (message.is<Hide>() || message.is<EndScope>())) relay(message, *guard);
}

}  // namespace

void record(const Channel& server, Outcome& outcome, const Channel* guard) {
  constexpr int kPatienceMs = 10'000;
  if (!server.send(outcome.exit)) return;
  while (wait_readable(server.fd(), kPatienceMs)) {
    const std::optional<Message> message = server.receive();
    if (!message) return;
    on_server_message(*message, guard);
    if (!message->is<Recorded>()) continue;
    for (const Denial& denial : message->as<Recorded>().denials) outcome.add(denial);
    if (outcome.exit.lingers) guard->send(Handover{}, {server.fd()});
    return;
  }
}

std::optional<std::string> run_confined(const Channel& server, const Message& plan_message,
                                        const Signals& signals, bool on_terminal,
                                        Outcome& outcome) {
  const Plan plan = plan_message.as<Plan>();
  outcome.backend = plan.backend;
  const std::string failed = "the backend " + plan.backend + " could not start a sandbox: ";
  Launched launched;
  try {
    launched = launch(plan_message, plan, signals);
  } catch (const SystemError& error) {
    return failed + error.what();
  }
  const Channel& guard = launched.guard;

  // Signals wait until there is a command to get them.
  enum { kGuard, kServer, kSignals, kCount };
  pollfd ready[kCount] = {{guard.fd(), POLLIN}, {server.fd(), POLLIN}, {-1, POLLIN}};
  bool started = false;
  for (;;) {
    if (::poll(ready, kCount, -1) <= 0) continue;
    if (ready[kSignals].revents != 0) guard.send(Signal{signals.take().number});
    if (ready[kServer].revents != 0) {
      if (const std::optional<Message> message = server.receive()) {
        on_server_message(*message, &guard);
      } else {
        ready[kServer].fd = -1;
        outcome.add({"host", "every host", "odh's server stopped during the run (built in)",
                     "Run the command again."});
      }
    }
    if (ready[kGuard].revents == 0) continue;
    const std::optional<Message> message = guard.receive();
    if (!message || message->is<Failed>()) {
      if (!started) {
        return failed +
               (message ? message->as<Failed>().reason : launcher_complaint(launched.errors));
      }
      say("the command was killed, because its guard ended" +
          (message ? ": " + message->as<Failed>().reason : ""));
      outcome.exit = {.status = 128 + SIGKILL};
      break;
    }
    if (message->is<Exited>()) {
      outcome.exit = message->as<Exited>();
      break;
    }
    if (message->is<Signal>()) {
      // Without a terminal there is no shell to continue the runner after SIGSTOP.
      const int signal = message->as<Signal>().number;
      if (signal == SIGSTOP && !on_terminal) continue;
      stop_like_command(signal);
      guard.send(Signal{SIGCONT});
      continue;
    }
    relay(*message, server);
    if (message->is<Ready>()) {
      started = true;
      ready[kSignals].fd = signals.fd();
      for (const std::string& notice : plan.notices) say(notice);
    } else if (message->is<Denied>()) {
      const auto denied = message->as<Denied>();
      outcome.add(denied.denial);
      outcome.urgent = outcome.urgent || denied.urgent;
    }
  }
  record(server, outcome, &guard);
  while (::waitpid(-1, nullptr, WNOHANG) > 0) {
  }
  return std::nullopt;
}

}  // namespace odh::runner
