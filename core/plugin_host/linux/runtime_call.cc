#include "plugin_host/runtime_call.h"

#include <poll.h>
#include <sys/timerfd.h>

#include <odh/process.hpp>

#include "base/exec.h"

namespace odh::plugin_host {
namespace {

constexpr std::uint32_t kProbeMs = 30'000;

void expire_in(int timer, std::uint32_t ms) {
  const itimerspec when{.it_value = {ms / 1000, ms % 1000 * 1'000'000L + 1}};
  ::timerfd_settime(timer, 0, &when, nullptr);
}

uint32_t has_expired(void* timer) noexcept {
  pollfd watched{static_cast<const Fd*>(timer)->get(), POLLIN};
  return ::poll(&watched, 1, 0) > 0 ? 1 : 0;
}

/// A message may quote what a build printed.
std::string printable_lines(const std::string& text) {
  Strings lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

}  // namespace

RuntimeCall::RuntimeCall(const Instance& plugin, const Environment& env, std::uint32_t timeout_ms)
    : plugin_(plugin),
      env_(env),
      timeout_ms_(timeout_ms),
      timer_(check(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "cannot make a timer")) {
  if (timeout_ms != 0) expire_in(timer_.get(), timeout_ms);
}

void RuntimeCall::cancel() {
  if (!cancelled_.exchange(true)) expire_in(timer_.get(), 0);
}

std::string RuntimeCall::run(odh_runtime_fn odh_runtime::* function, const Json& request) {
  return invoke(request, [&](const odh_runtime_call* call, const odh_sink* error) {
    return (plugin_.table<odh_runtime>(ODH_RUNTIME_ID).*function)(plugin_.handle(), call, error);
  });
}

void RuntimeCall::exec(const Json& request, odh_runtime_exec& exec) {
  invoke(request, [&](const odh_runtime_call* call, const odh_sink* error) {
    return plugin_.table<odh_runtime>(ODH_RUNTIME_ID).exec(plugin_.handle(), call, &exec, error);
  });
}

std::string RuntimeCall::invoke(const Json& request, const Body& body) {
  if (cancelled_) throw Error("cancelled");
  const auto cancel_on_throw = [this](Receiver receiver) {
    return [this, receiver = std::move(receiver)](std::string_view text) {
      try {
        if (receiver) receiver(text);
      } catch (...) {
        cancel();
        throw;
      }
    };
  };
  std::string gathered;
  sdk::Forwarder progress(cancel_on_throw(on_progress));
  sdk::Forwarder result(
      cancel_on_throw(on_result ? on_result : [&](std::string_view text) { gathered += text; }));
  const std::string text = request.dump();
  const Strings entries = env_.entries();
  const sdk::BorrowedList env(entries);
  const odh_cancel handle{sizeof handle, timer_.get(), &timer_, has_expired};
  const odh_runtime_call call{sizeof call, timeout_ms_,     sdk::borrow(text), env.get(),
                              &handle,     progress.sink(), result.sink()};
  sdk::Collector<std::string> error;
  const sigset_t broken_pipe = only_signal(SIGPIPE);
  sigset_t before;
  ::pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const int32_t status = body(&call, error.sink());
  discard_signal(SIGPIPE);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  progress.check();
  result.check();
  if (status == ODH_OK) return gathered;
  if (cancelled_) throw Error("cancelled");
  if (has_expired(&timer_) != 0) {
    throw Error(plugin_.name() + " did not answer within " + std::to_string(timeout_ms_ / 1000) +
                " seconds. Try again, and restart its engine if this lasts.");
  }
  const std::string said = printable_lines(error.take());
  throw Error(said.empty() ? "the runtime " + plugin_.name() + " failed and gave no reason" : said);
}

Probe probe_runtime(const Instance& plugin, const Environment& env) {
  try {
    const Json found =
        parse_json(RuntimeCall(plugin, env, kProbeMs).run(&odh_runtime::probe, Json::Object{}));
    const auto member = [&](const char* key, const Json& absent) {
      return found.find(key) ? found.at(key) : absent;
    };
    return {member("works", false).as_bool(), printable_lines(member("detail", "").as_string()),
            printable_lines(member("fix", "").as_string()),
            member("traits", Strings()).as_strings()};
  } catch (const Error& error) {
    return {false, std::string("its probe failed: ") + error.what()};
  }
}

}  // namespace odh::plugin_host
