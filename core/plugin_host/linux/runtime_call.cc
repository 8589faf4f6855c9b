#include "plugin_host/runtime_call.h"

#include <poll.h>
#include <sys/timerfd.h>

#include <mutex>
#include <odh/process.hpp>

#include "base/exec.h"
#include "base/spawn.h"
#include "plugin_host/errand.h"

namespace odh::plugin_host {
namespace {

constexpr std::uint32_t kProbeMs = 30'000;
/// Longer than the process service takes to end a program.
constexpr int kWindUpMs = 20'000;
constexpr std::size_t kLongestResult = 64 << 20;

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

/// All that the call's thread uses, which may outlive the caller.
struct RuntimeCall::Flight {
  void cancel() {
    if (cancelled.request_stop()) expire_in(timer.get(), 0);
  }

  void pass(const Receiver& receiver, std::string_view text) try {
    const std::lock_guard lock(mutex);
    if (receiver) receiver(text);
  } catch (...) {
    cancel();
    throw;
  }

  /// False if it failed, for the reason in `complaint`.
  bool fly(const std::string& request, const Body& body) {
    sdk::Forwarder progress([this](std::string_view text) { pass(on_progress, text); });
    sdk::Forwarder result([this](std::string_view text) { pass(on_result, text); });
    const sdk::BorrowedList variables(env);
    const odh_cancel handle{sizeof handle, timer.get(), &timer, has_expired};
    const odh_runtime_call call{sizeof call, timeout_ms,      sdk::borrow(request), variables.get(),
                                &handle,     progress.sink(), result.sink()};
    // A SIGPIPE stays pending on this thread, and ends with it.
    block_all_signals();
    const int32_t status =
        body(plugin->table<odh_runtime>(ODH_RUNTIME_ID), plugin->handle(), &call, complaint.sink());
    progress.check();
    result.check();
    return status == ODH_OK;
  }

  std::shared_ptr<const Instance> plugin;
  Strings env;
  std::uint32_t timeout_ms = 0;
  /// Expires at the deadline, or on cancel.
  Fd timer{check(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "cannot make a timer")};
  std::stop_source cancelled;
  std::mutex mutex;  ///< For the receivers, which belong to the caller.
  Receiver on_progress, on_result;
  sdk::Collector<std::string> complaint;
  bool succeeded = false;
};

RuntimeCall::RuntimeCall(std::shared_ptr<const Instance> plugin, const Environment& env,
                         std::uint32_t timeout_ms)
    : flight_(std::make_shared<Flight>()) {
  flight_->plugin = std::move(plugin);
  flight_->env = env.entries();
  flight_->timeout_ms = timeout_ms;
  if (timeout_ms != 0) expire_in(flight_->timer.get(), timeout_ms);
}

void RuntimeCall::cancel() {
  flight_->cancel();
}

std::string RuntimeCall::run(odh_runtime_fn odh_runtime::* function, const Json& request) {
  return invoke(request,
                [function](const odh_runtime& table, auto* instance, auto* call, auto* error) {
                  return (table.*function)(instance, call, error);
                });
}

int RuntimeCall::exec(const Json& request, const Strings& argv, std::array<int, 3> streams,
                      bool terminal) {
  // Copies, so that a call that was given up cannot write to a number that has been reused.
  const auto copy = [](int fd) { return fd < 0 ? Fd() : Fd::copy_of(fd); };
  auto own = std::make_shared<std::array<Fd, 3>>(
      std::array{copy(streams[0]), copy(streams[1]), copy(streams[2])});
  const auto status = std::make_shared<int>();
  invoke(request, [argv, terminal, status, own = std::move(own)](
                      const odh_runtime& table, auto* instance, auto* call, auto* error) {
    const sdk::BorrowedList words(argv);
    const auto& [in, out, err] = *own;
    odh_runtime_exec exec{sizeof exec, terminal ? 1U : 0U, words.get(), in.get(),
                          out.get(),   err.get(),          kKilled};
    const int32_t result = table.exec(instance, call, &exec, error);
    *status = exec.exit_status;
    return result;
  });
  return *status;
}

std::string RuntimeCall::invoke(const Json& request, Body body) {
  Flight& flight = *flight_;
  const std::string runtime = "the runtime " + flight.plugin->name();
  if (flight.cancelled.stop_requested()) throw Error("cancelled");
  std::string gathered;
  flight.on_progress = on_progress;
  flight.on_result = on_result ? on_result : [&](std::string_view text) {
    if (gathered.size() + text.size() > kLongestResult)
      throw Error(runtime + " gave an answer of more than 64 MiB. Report this to its author.");
    gathered += text;
  };
  Errand errand(flight.plugin->name(),
                [it = flight_, text = request.dump(), body = std::move(body)] {
                  it->succeeded = it->fly(text, body);
                });
  const int ms = flight.timeout_ms == 0 ? Errand::kForEver : static_cast<int>(flight.timeout_ms);
  if (!errand.wait(ms, flight.cancelled.get_token()) && !errand.wait(kWindUpMs)) {
    const std::lock_guard lock(flight.mutex);
    flight.on_progress = flight.on_result = nullptr;
    throw Error(runtime + " hangs: it did not end when it was told to. Report this to its author.");
  }

  if (flight.succeeded) return gathered;
  if (flight.cancelled.stop_requested()) throw Error("cancelled");
  if (has_expired(&flight.timer) != 0) {
    throw Error(flight.plugin->name() + " did not answer within " +
                std::to_string(flight.timeout_ms / 1000) +
                " seconds. Try again, and restart its engine if this lasts.");
  }
  const std::string said = printable_lines(flight.complaint.take());
  throw Error(said.empty() ? runtime + " failed and gave no reason" : said);
}

Probe probe_runtime(const std::shared_ptr<const Instance>& plugin, const Environment& env) {
  try {
    const Json found =
        parse_json(RuntimeCall(plugin, env, kProbeMs).run(&odh_runtime::probe, Json::Object{}));
    const auto member = [&](const char* key, const Json& absent) {
      return found.find(key) ? found.at(key) : absent;
    };
    const bool works = member("works", false).as_bool();
    const std::string detail = printable_lines(member("detail", "").as_string());
    if (!works && detail.empty()) throw Error("it gave no reason");
    return {works, detail, printable_lines(member("fix", "").as_string()),
            member("traits", Strings()).as_strings()};
  } catch (const Error& error) {
    return {false, "its probe failed: " + printable_lines(error.what()),
            "If this lasts, report it to the plugin's author."};
  }
}

}  // namespace odh::plugin_host
