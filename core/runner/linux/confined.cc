#include "runner/confined.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "runner/server_news.h"

namespace odh::runner {
namespace {

using namespace protocol;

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

}  // namespace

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
    if (ready[kServer].revents != 0 && hear_server(server, outcome, &guard) == News::server_gone)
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
