#include "approvals/consult.h"

#include <odh/approval.h>

#include <atomic>
#include <odh/types.hpp>

#include "plugin_host/errand.h"

namespace odh::approvals {
namespace {

using enum Decision::Verdict;
constexpr int kDefaultWaitMs = 60'000;
constexpr std::uint32_t kLongestWaitMs = 3'600'000;
constexpr std::size_t kLongestReason = 500;

/// Shared with the thread that makes the call, which may never come back.
struct Call {
  Request request;
  std::atomic<bool> cancelled;
  Decision decision;
};

Decision failure(const std::string& plugin, std::string_view reason) {
  if (reason.empty()) reason = "it gave no reason";
  return {
      deny, plugin,
      "the approval plugin " + plugin + " failed: " + printable(reason.substr(0, kLongestReason))};
}

Decision interpret(const std::string& plugin, const odh_approval_result& result,
                   std::string reason) {
  if (!reason.empty()) reason = " (" + printable(reason.substr(0, kLongestReason)) + ")";
  const int wait_ms =
      result.wait_ms == 0 ? kDefaultWaitMs : std::min(result.wait_ms, kLongestWaitMs);
  switch (result.verdict) {
    case ODH_VERDICT_DENY:
      return {deny, plugin, "the approval plugin " + plugin + " denied it" + reason, true};
    case ODH_VERDICT_ALLOW:
      return {allow, plugin, "the approval plugin " + plugin + " allowed it" + reason, true};
    case ODH_VERDICT_ASK:
      return {ask, plugin, "it is not approved yet" + reason, true, wait_ms};
    case ODH_VERDICT_ABSTAIN:
      return {abstain, plugin};
    default:
      return failure(plugin, "it gave the unknown verdict " + std::to_string(result.verdict));
  }
}

Decision make_call(const plugin_host::Instance& plugin, Call& call, int timeout_ms) try {
  std::vector<odh_change> changes;
  std::vector<const odh_change*> pointers;
  changes.reserve(call.request.changes.size());
  for (const Change& change : call.request.changes) {
    changes.push_back({sizeof(odh_change), 0, sdk::borrow(change.key), sdk::borrow(change.value)});
    pointers.push_back(&changes.back());
  }
  const odh_approval_request request{.struct_size = sizeof request,
                                     .timeout_ms = static_cast<std::uint32_t>(timeout_ms),
                                     .kind = sdk::borrow(call.request.kind),
                                     .project = sdk::borrow(call.request.project),
                                     .fingerprint = sdk::borrow(call.request.fingerprint),
                                     .changes = pointers.data(),
                                     .change_count = pointers.size(),
                                     .cancel_context = &call,
                                     .is_cancelled = [](void* context) noexcept -> std::uint32_t {
                                       return static_cast<Call*>(context)->cancelled;
                                     }};
  sdk::Collector<std::string> reason;
  odh_approval_result result{.struct_size = sizeof result, .reason = reason.sink()};
  sdk::throw_on_failure([&](const odh_sink* error) {
    return plugin.table<odh_approval>(ODH_APPROVAL_ID)
        .decide(plugin.handle(), &request, &result, error);
  });
  return interpret(plugin.name(), result, reason.take());
} catch (const std::exception& error) {
  return failure(plugin.name(), error.what());
}

}  // namespace

Decision consult(std::shared_ptr<const plugin_host::Instance> plugin, const Request& request,
                 const std::stop_token& stop, int timeout_ms) {
  const std::string name = plugin->name();
  const auto call = std::make_shared<Call>();
  call->request = request;
  plugin_host::Errand errand(name, [plugin = std::move(plugin), call, timeout_ms] {
    call->decision = make_call(*plugin, *call, timeout_ms);
  });
  if (errand.wait(timeout_ms, stop)) return call->decision;
  call->cancelled = true;
  return failure(name, "it did not answer in time");
}

Decision consult_all(plugin_host::Host& host, const config::Config& config, const Environment& env,
                     const Request& request, const std::stop_token& stop) {
  const Environment safe_env = plugin_host::without_path_entries_in(env, request.project);
  std::vector<Decision> decisions;
  for (const std::string& name : config.plugins.approval) {
    try {
      decisions.push_back(
          consult(host.open(config, name, ODH_APPROVAL_ID, safe_env), request, stop));
    } catch (const std::exception& error) {
      decisions.push_back(failure(name, error.what()));
    }
    if (decisions.back().verdict == deny) break;
  }
  return combine(decisions);
}

}  // namespace odh::approvals
