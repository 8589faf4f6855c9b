#include "runner/confined.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace odh::runner {
namespace {

using namespace protocol;

void relay(const Message& message, const Channel& to) {
  std::vector<int> fds;
  fds.reserve(message.fds.size());
  for (const Fd& fd : message.fds) fds.push_back(fd.get());
  to.send_raw(message.type, message.body, fds);
}

void pass_on(Signals::Caught caught, const Channel& guard) {
  // The terminal sends these two to the group that used it. Passed on, they could arrive after fg.
  if (caught.from_terminal && (caught.number == SIGTTIN || caught.number == SIGTTOU)) return;
  guard.send(Signal{caught.number});
}

Resumed follow_stop(int signal, const Terminal& terminal) {
  if ((signal == SIGTTIN || signal == SIGTTOU) && terminal.reclaim()) {
    // It stopped only because a shell in the sandbox had ended with the terminal in hand.
    ::kill(0, SIGCONT);
    return {false};
  }
  // Without a terminal there is no shell to continue the runner after SIGSTOP.
  if (signal == SIGSTOP && terminal.device().empty()) return {false};
  stop_like_command(signal);
  return {true};
}

void on_server_message(const Message& message, const Channel* guard) {
  if (message.is<Notice>()) say(message.as<Notice>().text);
  if (message.is<Refusal>()) say(message.as<Refusal>().reason);
  if (guard != nullptr && (message.is<Hide>() || message.is<EndScope>())) relay(message, *guard);
}

}  // namespace

bool hear_server(const Channel& server, Outcome& outcome, const Channel* guard) {
  const std::optional<Message> message = server.receive();
  if (message) {
    on_server_message(*message, guard);
  } else {
    outcome.add({"host", "every host", "odh's server stopped during the run (built in)",
                 "Run the command again."});
  }
  return message.has_value();
}

void record(const Channel& server, Outcome& outcome, const Channel* guard) {
  constexpr int kPatienceMs = 10'000;
  if (!server.send(outcome.exit)) return;
  while (wait_readable(server.fd(), kPatienceMs)) {
    const std::optional<Message> message = server.receive();
    if (!message) return;
    on_server_message(*message, guard);
    if (!message->is<Recorded>()) continue;
    const auto recorded = message->as<Recorded>();
    for (const Denial& denial : recorded.denials) outcome.add(denial);
    if (!recorded.setup_failure.empty()) {
      outcome.exit = {"setup_failed", kSetupFailed};
      outcome.error = recorded.setup_failure;
      say(outcome.error);
    }
    if (outcome.exit.lingers) guard->send(Handover{}, {server.fd()});
    return;
  }
}

std::optional<std::string> run_confined(const Channel& server, const Plan& plan,
                                        std::span<const Fd> fds, Launched& guessed,
                                        const Signals& signals, const Terminal& terminal,
                                        Outcome& outcome) {
  const Launched launched =
      plan.launcher.argv.empty() ? std::move(guessed) : Launched(plan.launcher, fds.subspan(2));
  guessed = {};
  const Channel& guard = launched.guard();
  guard.send(Start{plan.guard_spec, signals.caller_mask()}, {0, 1, 2, fds[0].get(), fds[1].get()});

  // Signals wait until there is a command to get them.
  enum { kGuard, kServer, kSignals, kCount };
  pollfd ready[kCount] = {{guard.fd(), POLLIN}, {server.fd(), POLLIN}, {-1, POLLIN}};
  bool started = false;
  for (;;) {
    if (::poll(ready, kCount, -1) <= 0) continue;
    if (ready[kSignals].revents != 0) pass_on(signals.take(), guard);
    if (ready[kServer].revents != 0 && !hear_server(server, outcome, &guard))
      ready[kServer].fd = -1;
    if (ready[kGuard].revents == 0) continue;
    const std::optional<Message> message = guard.receive();
    if (!message || message->is<Failed>()) {
      if (!started) {
        return message ? message->as<Failed>().reason : launched.complaint();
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
      guard.send(follow_stop(message->as<Signal>().number, terminal));
      continue;
    }
    if (message->is<ReturnTerminal>()) {
      take_terminal_back();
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
