#include "guard/call_desk.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/clock.h"
#include "base/exec.h"
#include "guard/dispatch.h"

namespace odh::guard {
namespace {

constexpr unsigned long kSetFlags = SECCOMP_IOW(4, std::uint64_t), kSyncWakeUp = 1;
/// The kernel's own result for "handle the signal, then restart or fail as its handler asks".
constexpr int kRestart = 512;
constexpr int kInterrupt = SIGURG;
constexpr std::int64_t kRestartWindowMs = 1000;

Reply catching(const std::function<Reply()>& work) {
  try {
    return work();
  } catch (const Errno& error) {
    return {-error.code};
  } catch (const SystemError& error) {
    return {-error.code()};
  } catch (const std::exception&) {
    return {-ENOMEM};
  }
}

/// The error that a waiting call should end with now, or 0 if no signal waits for its thread.
int interruption(pid_t thread) {
  Caller caller;
  caller.become(thread);
  const auto mask = [&](const char* field) {
    return std::strtoull(caller.status(field).c_str(), nullptr, 16);
  };
  if ((mask("SigPnd") & ~mask("SigBlk")) != 0) return kRestart;
  if ((mask("ShdPnd") & ~mask("SigBlk")) == 0) return 0;
  // The kernel acts on kRestart only in the thread that it picked: the main one, if it can.
  return caller.process() == thread ? kRestart : EINTR;
}

}  // namespace

CallDesk::CallDesk(Context& context, Fd listener)
    : context_(context), listener_(std::move(listener)) {
  if (context.features.sync_wake) ::ioctl(fd(), kSetFlags, kSyncWakeUp);
  struct sigaction interrupt{};
  interrupt.sa_handler = [](int) {};
  ::sigaction(kInterrupt, &interrupt, nullptr);
}

std::optional<Call> CallDesk::take() {
  seccomp_notif notice{};
  if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_RECV, &notice) < 0) return std::nullopt;
  return Call(notice);
}

bool CallDesk::deliver(const Call& call, const Reply& reply, SameCore* same_core) const {
  std::int64_t value = reply.value;
  if (reply.file) {
    seccomp_notif_addfd handover{call.id(), 0, unsigned(reply.file.get()), 0,
                                 reply.close_on_exec ? unsigned{O_CLOEXEC} : 0};
    const auto pass = [&] {
      return Reply::of(::ioctl(fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &handover)).value;
    };
    if (same_core != nullptr && context_.features.killable) {
      // The caller runs no code of its own before the response, so it never sees itself pinned.
      same_core->with(call.thread(), [&] { value = pass(); });
    } else {
      // In one step, since a signal in between would leak the descriptor.
      handover.flags = SECCOMP_ADDFD_FLAG_SEND;
      value = pass();
      if (value >= 0) return true;
    }
  }
  seccomp_notif_resp response{call.id(), value, value < 0 ? static_cast<int>(value) : 0, 0};
  if (reply.proceeds) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_SEND, &response) < 0) return false;
  if (reply.afterwards) reply.afterwards();
  return true;
}

void CallDesk::keep_for_restart(Call call, Reply reply) {
  if (context_.features.killable || reply.proceeds || reply.value < 0) return;
  undelivered_.push_back({std::move(call), std::move(reply), steady_ms()});
}

void CallDesk::settle(pid_t thread) {
  for (Waiting& job : waiting_) {
    while (job.call.thread() == thread && !job.done) {
      ::pthread_kill(job.thread.native_handle(), kInterrupt);
      ::usleep(20);
    }
  }
  collect_finished();
}

Reply CallDesk::reply_to(Call& call) {
  if (!context_.features.killable) settle(call.thread());
  for (auto earlier = undelivered_.begin(); earlier != undelivered_.end();) {
    if (steady_ms() - earlier->since_ms > kRestartWindowMs) {
      earlier = undelivered_.erase(earlier);
    } else if (call.repeats(earlier->call)) {
      Reply reply = std::move(earlier->reply);
      undelivered_.erase(earlier);
      return reply;
    } else {
      ++earlier;
    }
  }
  context_.caller.become(call.thread());
  Reply reply = dispatch(context_, call);
  if (!reply.waiting) return reply;

  std::list<Waiting> one;
  Waiting& job = one.emplace_back(call);
  const std::unique_lock starting = hold_thread_starts();
  job.thread = std::thread([this, &job, work = reply.waiting]() mutable {
    const sigset_t interrupt = only_signal(kInterrupt);
    ::pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
    Reply result = catching(work);
    ::pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);
    work = nullptr;  // Its copy of a socket would keep that open after the caller closes it.
    if (result.value == -EINTR) {
      result = catching([&] { return Reply{-std::max(interruption(job.call.thread()), EINTR)}; });
    }
    if (!deliver(job.call, result)) job.undelivered = std::move(result);
    job.done = true;
  });
  waiting_.splice(waiting_.end(), one);
  return reply;
}

void CallDesk::answer(Call call) {
  same_core_.before_call(call.thread());
  Reply reply = catching([&] { return reply_to(call); });
  if (!reply.waiting && !deliver(call, reply, &same_core_))
    keep_for_restart(std::move(call), std::move(reply));
}

void CallDesk::collect_finished() {
  waiting_.remove_if([&](Waiting& job) {
    if (!job.done) return false;
    job.thread.join();
    if (job.undelivered) keep_for_restart(job.call, std::move(*job.undelivered));
    return true;
  });
}

void CallDesk::tend() {
  collect_finished();
  for (Waiting& job : waiting_) {
    std::uint64_t id = job.call.id();
    if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_ID_VALID, &id) < 0 ||
        catching([&] { return Reply{interruption(job.call.thread())}; }).value != 0) {
      ::pthread_kill(job.thread.native_handle(), kInterrupt);
    }
  }
}

}  // namespace odh::guard
