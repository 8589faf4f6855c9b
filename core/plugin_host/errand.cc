#include "plugin_host/errand.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

constexpr int kMostGivenUp = 256, kPatienceSeconds = 30;
constexpr const char* kFix = "Report this to its author, and restart odh.";

/// How many of a plugin's calls were given up and are still out. They may outlive `main`.
std::atomic<int>& given_up_of(const std::string& plugin) {
  static std::mutex mutex;
  static auto& counts = *new std::map<std::string, std::atomic<int>>;
  const std::lock_guard lock(mutex);
  return counts[plugin];
}

}  // namespace

struct Errand::State {
  explicit State(const std::string& plugin) : given_up(given_up_of(plugin)) {}

  std::atomic<int>& given_up;
  std::mutex mutex;
  std::condition_variable_any changed;
  bool has_returned = false, is_given_up = false;
  std::exception_ptr failure;
};

Errand::Errand(const std::string& plugin, std::function<void()> call)
    : state_(std::make_shared<State>(plugin)) {
  if (state_->given_up >= kMostGivenUp) throw Problem("too many calls have not returned", kFix);
  thread_ = std::thread([state = state_, call = std::move(call)]() mutable {
    try {
      call();
    } catch (const std::exception&) {
      state->failure = std::current_exception();
    }
    call = nullptr;  // What it owns is gone before the caller goes on.
    {
      const std::lock_guard lock(state->mutex);
      state->has_returned = true;
      if (state->is_given_up) --state->given_up;
    }
    state->changed.notify_all();
  });
}

Errand::~Errand() {
  std::unique_lock lock(state_->mutex);
  if (state_->has_returned) {
    lock.unlock();
    thread_.join();
    return;
  }
  state_->is_given_up = true;
  ++state_->given_up;
  thread_.detach();  // Under the lock, for the reason in base/detached.h.
}

bool Errand::wait(int ms, const std::stop_token& stop) {
  std::unique_lock lock(state_->mutex);
  const auto has_returned = [&] { return state_->has_returned; };
  if (ms == kForEver) {
    state_->changed.wait(lock, stop, has_returned);
  } else {
    state_->changed.wait_for(lock, stop, std::chrono::milliseconds(ms), has_returned);
  }
  if (has_returned() && state_->failure) std::rethrow_exception(state_->failure);
  return has_returned();
}

void call_in_time(const std::string& plugin, const char* function, std::function<void()> call) {
  if (Errand(plugin, std::move(call)).wait(kPatienceSeconds * 1000)) return;
  throw Problem("its " + std::string(function) + " did not return within " +
                    std::to_string(kPatienceSeconds) + " seconds",
                kFix);
}

}  // namespace odh::plugin_host
