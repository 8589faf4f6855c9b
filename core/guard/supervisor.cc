#include "guard/supervisor.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/clock.h"
#include "base/exec.h"
#include "base/spawn.h"
#include "guard/loopback.h"

namespace odh::guard {
namespace {

constexpr std::int64_t kCheckMs = 10;

/// Takes a pending signal. True if it came from outside the sandbox.
bool take_from_outside(const sigset_t& signals) {
  siginfo_t info{};
  const timespec now{};
  return ::sigtimedwait(&signals, &info, &now) > 0 && info.si_pid == 0;
}

}  // namespace

Supervisor::Supervisor(Context& context, Channel& channel, Covers& covers, Command command,
                       Fd dialer)
    : context_(context),
      channel_(channel),
      covers_(covers),
      command_(command.pid),
      desk_(context, std::move(command.listener)),
      dialer_(std::move(dialer)),
      limits_(context.spec.limits),
      next_check_ms_(steady_ms() + kCheckMs) {
  children_ = watch_signals(only_signal(SIGCHLD));
  // What the group got before the command existed must still be forwarded.
  sigset_t earlier;
  sigfillset(&earlier);
  sigdelset(&earlier, SIGCHLD);
  while (take_from_outside(earlier)) {
  }
}

void Supervisor::run() {
  enum { kCovers, kChildren, kCall, kMessage, kDialer, kCount };
  limits_.start();
  int calls = desk_.fd();
  for (;;) {
    const short wanted = context_.reporter.has_unsent() ? POLLIN | POLLOUT : POLLIN;
    pollfd ready[kCount] = {{covers_.fd(), POLLIN},
                            {children_.get(), POLLIN},
                            {calls, POLLIN},
                            {channel_.fd(), wanted},
                            {dialer_.get(), POLLIN}};
    ::poll(ready, kCount, next_timeout_ms());
    if (ready[kCovers].revents != 0) covers_.renew();
    context_.reporter.send_unsent();
    if ((ready[kMessage].revents & ~POLLOUT) != 0) on_message();
    if (ready[kChildren].revents != 0) on_children();
    if ((ready[kCall].revents & POLLIN) != 0) on_call();
    if ((ready[kCall].revents & POLLHUP) != 0) calls = -1;
    if (ready[kDialer].revents != 0) {
      context_.used_network = true;
      if (!dial_for_server(dialer_.get())) dialer_.reset();
    }
    on_time();
  }
}

int Supervisor::next_timeout_ms() const {
  if (covers_.fd() >= 0 && !desk_.has_waiting() && context_.drafts.empty()) return -1;
  return static_cast<int>(std::max<std::int64_t>(next_check_ms_ - steady_ms(), 0));
}

void Supervisor::on_time() {
  const std::int64_t now = steady_ms();
  if (now < next_check_ms_) return;
  if (!std::exchange(watching_, true)) covers_.watch();
  if (covers_.fd() < 0) covers_.renew();
  desk_.tend();
  context_.drafts.install_closed();
  // However many covers there are, checking takes a small share of the time.
  next_check_ms_ = now + std::max(kCheckMs, 10 * (steady_ms() - now));
}

void Supervisor::on_call() {
  std::optional<Call> call = desk_.take();
  if (!call) return;
  const bool starts_program = call->number() == SYS_execve || call->number() == SYS_execveat;
  if (!std::exchange(first_call_, false) && starts_program) {
    // A new program never sees a file that the host replaced before it started.
    covers_.renew();
    limits_.check_processes();
  }
  desk_.answer(std::move(*call));
}

void Supervisor::on_message() {
  const std::optional<Message> message = channel_.receive();
  if (!message || message->is<protocol::EndScope>()) {
    if (command_ != 0) return command_ended(128 + SIGKILL, false);
    end_everything();
    ::_exit(0);
  }
  if (message->is<protocol::Signal>()) forward(message->as<protocol::Signal>().number);
  if (message->is<protocol::Resumed>()) on_resumed(message->as<protocol::Resumed>());
  if (message->is<protocol::Hide>()) covers_.hide(message->as<protocol::Hide>().paths);
}

void Supervisor::report_stop(int signal) {
  // A second report would wait while the runner is stopped, and stop it again after fg.
  if (std::exchange(stop_reported_, true)) {
    unreported_stop_ = signal;
  } else {
    channel_.send(protocol::Signal{signal});
  }
}

void Supervisor::on_resumed(const protocol::Resumed& resumed) {
  on_children();
  stop_reported_ = false;
  if (unreported_stop_ != 0) return report_stop(std::exchange(unreported_stop_, 0));
  if (resumed.had_stopped) forward(SIGCONT);
}

void Supervisor::forward(int signal) {
  if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP) told_to_end_ = true;
  // If the guard got it too, it went to the whole group, and the command has it already.
  const bool group_wide = take_from_outside(only_signal(signal));
  if (command_ != 0 && (!group_wide || ::getpgid(command_) != 0)) ::kill(command_, signal);
}

void Supervisor::on_children() {
  while (take_signal(children_.get()).number != 0) {
  }
  std::optional<int> ended;
  int status = 0;
  pid_t child = 0;
  while ((child = ::waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED | __WALL)) > 0) {
    if (child != command_) continue;
    if (WIFSTOPPED(status)) {
      report_stop(WSTOPSIG(status));
    } else if (WIFCONTINUED(status)) {
      unreported_stop_ = 0;
    } else {
      ended = shell_status(status);
    }
  }
  if (ended) return command_ended(*ended, child == 0);
  if (child >= 0) return;
  finish_reports();
  ::_exit(0);
}

void Supervisor::finish_reports() {
  if (const auto hit = limits_.finish()) context_.reporter.denied(hit->denial, true);
  context_.drafts.install_closed();
  context_.reporter.send_unsent(-1);
}

void Supervisor::end_everything() {
  ::kill(-1, SIGKILL);
  while (::waitpid(-1, nullptr, __WALL) > 0) {
  }
}

void Supervisor::command_ended(int status, bool others_left) {
  command_ = 0;
  const std::optional<LimitWatch::Hit> hit = limits_.finish();
  protocol::Exited exit = hit ? hit->exit : protocol::Exited{.status = status};
  exit.lingers = context_.spec.scoped && others_left && !hit && !told_to_end_;
  exit.network_unused = !context_.used_network;
  if (!exit.lingers) end_everything();
  finish_reports();
  channel_.send(exit);
  while (exit.lingers) {
    std::optional<Message> message = channel_.receive();
    if (!message || message->is<protocol::EndScope>()) break;
    if (message->is<protocol::Hide>()) covers_.hide(message->as<protocol::Hide>().paths);
    if (message->is<protocol::Handover>()) {
      channel_ = Channel(std::move(message->fds.at(0)));
      return;
    }
  }
  ::_exit(0);
}

}  // namespace odh::guard
