// The conformance suite of odh.approval/1. Requests take the path that the server's do.
#include <odh/approval.h>

#include <future>

#include "approvals/consult.h"
#include "base/clock.h"
#include "plugin_tool/isolated.h"
#include "plugin_tool/process_state.h"

namespace odh::plugin_tool {
namespace {

using approvals::Decision;
using approvals::make_request;
using approvals::Request;
using Instance = std::shared_ptr<const plugin_host::Instance>;

constexpr const char* kProject = "/odh-plugin-test/project";

std::vector<Request> ordinary_requests() {
  return {approvals::host_request(kProject, "example.invalid", 443),
          make_request(ODH_REQUEST_HOST, kProject, {{"loopback", "127.0.0.1:5432"}}),
          make_request(ODH_REQUEST_PROJECT, kProject,
                       {{"sandbox.allow_write", "/srv"}, {"sandbox.expose_ports", "3000"}}),
          make_request(ODH_REQUEST_CONTAINER, kProject, {{"privileged", "true"}})};
}

Decision::Verdict verdict_on(const Instance& plugin, const Request& request) {
  const Decision decision = approvals::consult(plugin, request, {});
  expect(decision.verdict != Decision::Verdict::deny || decision.deliberate,
         "on a request of the kind \"" + request.kind + "\", " + decision.reason);
  return decision.verdict;
}

void answer_all(const Instance& plugin) {
  for (const Request& request : ordinary_requests()) verdict_on(plugin, request);
}

void answers(const Loaded& plugin) {
  answer_all(plugin.create());
}

void abstains_on_unknown_kinds(const Loaded& plugin) {
  const Instance instance = plugin.create();
  for (Request request : ordinary_requests()) {
    request.kind += "-of-a-later-odh";
    expect(verdict_on(instance, request) == Decision::Verdict::abstain,
           "it has a verdict on the unknown kind \"" + request.kind + "\". It must abstain.");
  }
}

/// It may fail on these, which denies them.
void survives_odd_values(const Loaded& plugin) {
  using namespace std::string_literals;
  const Instance instance = plugin.create();
  std::vector<approvals::Changes> sets(1);
  for (int n = 0; n < 1000; ++n) sets[0].push_back({"sandbox.domains", std::to_string(n)});
  for (const std::string& value :
       {""s, "a\0b"s, "\xff\xfe\n\"\\"s, "%s%n%s%n"s, std::string(256 << 10, 'a')}) {
    sets.push_back({{"host", value}});
    sets.push_back({{"sandbox.allow_write", value}});
  }
  for (const approvals::Changes& changes : sets) {
    const char* kind = changes[0].key == "host" ? ODH_REQUEST_HOST : ODH_REQUEST_PROJECT;
    const std::int64_t start = steady_ms();
    approvals::consult(instance, make_request(kind, kProject, changes), {});
    expect(steady_ms() - start < approvals::kPluginTimeoutMs, "it did not answer in time");
  }
  answer_all(instance);
}

void takes_overlapping_calls(const Loaded& plugin) {
  const Instance instance = plugin.create();
  std::vector<std::future<void>> callers(8);
  for (auto& caller : callers) caller = std::async(std::launch::async, answer_all, instance);
  for (auto& caller : callers) caller.get();
}

void keeps_instances_apart(const Loaded& plugin) {
  Instance first = plugin.create();
  const Instance second = plugin.create();
  answer_all(first);
  first.reset();
  answer_all(second);
}

void leaves_the_process_alone(const Loaded& plugin) {
  const auto before = process_state();
  const Instance instance = plugin.create();
  answer_all(instance);
  for (const auto& [part, value] : process_state()) {
    expect(value == before.at(part), "it changes " + part + " of odh's process");
  }
}

}  // namespace

IsolatedChecks approval_checks() {
  return {{"answers", "it gives a verdict on each kind of request", answers},
          {"unknown-kind", "it abstains on a kind that it cannot know", abstains_on_unknown_kinds},
          {"odd-values", "it survives empty, binary, long and many values", survives_odd_values},
          {"threads", "it answers eight callers at once", takes_overlapping_calls},
          {"instances", "one instance outlives another", keeps_instances_apart},
          {"process", "it leaves odh's process as it was", leaves_the_process_alone}};
}

}  // namespace odh::plugin_tool
