#include "guard/process_calls.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <memory>

#include "base/clock.h"
#include "base/path.h"

namespace odh::guard {

Reply run_program(Context& context, const PathArg& path) {
  if (name_of(path.text) == "ssh") {
    for (const Denial& denial : context.spec.ssh_lacks) context.reporter.denied(denial);
  }
  if (context.features.mounts && context.judge.rules().programs.empty()) return Reply::proceed();
  const Place place = path.text.empty() ? context.lookup.object(path.from)
                                        : context.lookup.target(path.from, path.text);
  if (place.type() != FileType::file || (place.object && place.info.st_nlink == 0))
    return Reply::proceed();
  policy::Ruling ruling = context.judge.judge(place.path, false).read;
  for (const std::string_view name : {name_of(path.text), name_of(place.path)}) {
    if (const policy::Reason* reason = context.judge.denied_program(name)) ruling = {false, reason};
  }
  if (ruling.allowed) return Reply::proceed();
  context.reporter.denied(policy::explain("exec", place.path, ruling));
  throw Errno{EACCES};
}

Reply limit_process(pid_t process) {
  if (is_guard(process)) throw Errno{EPERM};
  return Reply::proceed();
}

Reply signal_group(Context& context, int signal) {
  // A group that was made outside has no number in here.
  if (::getpgid(context.caller.thread()) != 0) return Reply::proceed();
  const pid_t self = context.caller.process();
  if (signal < 0 || signal > SIGRTMAX) throw Errno{EINVAL};
  for (const pid_t process : sandbox_processes()) {
    if (process != self && ::getpgid(process) == 0) ::kill(process, signal);
  }
  const auto caught = std::strtoull(context.caller.status("SigCgt").c_str(), nullptr, 16);
  const bool stops =
      signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
  const bool returns = stops || (signal > 0 && (caught >> (signal - 1) & 1) != 0);
  if (context.features.killable || !returns) return Reply::of(::kill(self, signal));
  // Here the signal would interrupt this very call, and the kernel would start it again.
  return {.afterwards = [=] { ::kill(self, signal); }};
}

Reply set_foreground(Context& context, const Call& call) {
  pid_t group = 0;
  call.read(call.arg(2), &group, sizeof group);
  if (group != 0 || ::getsid(call.thread()) != 0) return Reply::proceed();
  auto terminal = std::make_shared<Fd>(context.caller.borrow(call.int_arg(0)));
  if (or_fail(::tcgetpgrp(terminal->get())) == 0) return {};
  context.reporter.return_terminal();
  return Reply::after_waiting([terminal, deadline = steady_ms() + 2000] {
    while (::tcgetpgrp(terminal->get()) > 0 && steady_ms() < deadline) ::usleep(100);
    return Reply{};
  });
}

}  // namespace odh::guard
