#include "tasks/container_start.h"

#include "base/clock.h"
#include "environments/agent.h"
#include "environments/busy.h"
#include "environments/gate.h"
#include "environments/start.h"
#include "tasks/turns.h"

namespace odh::tasks {
namespace {

constexpr int kLookMs = 25, kSlowLookMs = 100, kHandOverMs = 3000;

Error removed() {
  return Error("its environment was removed");
}

}  // namespace

environments::Record ContainerStart::record() const {
  auto found = site_.value().context.registry().find(job_.variant().environment);
  if (!found) throw removed();
  return std::move(*found);
}

bool ContainerStart::is_set_up() const {
  const std::optional<environments::Made> made = record().made;
  return made && made->steps_done == environments::Made::kAllSteps &&
         !contains({"", stale_start_}, made->started);
}

void ContainerStart::run() {
  auto site = site_of(job_.context(), job_.variant());
  if (!site) throw removed();
  const environments::Record& before = site_.emplace(std::move(*site)).record;
  if (before.made) {
    const auto container = site_->inspect();
    if (!container || container->state != "running" || container->started != before.made->started)
      stale_start_ = before.made->started;
  }
  while (!is_set_up()) {
    try {
      return start_here();
    } catch (const environments::Blocked& blocked) {
      if (blocked.review().decision.verdict != approvals::Decision::Verdict::ask) throw;
      for (std::string asked = blocked.review().request.fingerprint; !asked.empty();
           asked = record().blocked_on) {
        const FileStamp last_start = environments::last_marked(site_->store());
        wait_for_answer(asked);
        job_.go_to("container");
        if (!await_other_start(last_start)) break;
      }
    }
  }
}

void ContainerStart::start_here() {
  // The agent is launched apart from this, so that its keys are the server's, whoever approves.
  expect_agent(site_.value());
  environments::StartOptions options{.no_agent = true};
  if (!record().made) {
    options.config_name = job_.task.config_name;
    options.node = job_.variant().node.empty() ? "local" : job_.variant().node;
  }
  ended_ = false;
  failure_ = nullptr;
  thread_ = std::jthread([this, options, context = site_.value().context,
                          known = record()](const std::stop_token& stop) mutable {
    try {
      context.progress.stop = stop;
      environments::Site site(context, known);
      start(site, options);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    ended_ = true;
  });
  while (!ended_ && !is_set_up()) pause(kLookMs, job_.stop);
  if (ended_ && failure_ && !is_set_up()) std::rethrow_exception(failure_);
}

void ContainerStart::wait_for_answer(const std::string& fingerprint) {
  const environments::Context& context = site_.value().context;
  const auto is_approved = [&](const std::string& it) {
    return context.approvals.ledger.is_approved({.fingerprint = it});
  };
  for (std::string asked = fingerprint;;) {
    job_.note([&](Variant& it) {
      it.go_to("approval");
      it.waits_for = asked;
    });
    while (record().blocked_on == asked && !is_approved(asked)) pause(kSlowLookMs, job_.stop);
    if (is_approved(asked)) return;
    // The settings may have been changed meanwhile, and then approved or asked about as they are.
    const environments::Site site(job_.context(), record());
    if (review_of(site, read_plan(site)).decision.allowed()) return;
    asked = record().blocked_on;
    if (asked.empty())
      throw Error("its container's settings were not approved. A retry asks again.");
  }
}

bool ContainerStart::await_other_start(const FileStamp& last_start) {
  const std::string store = site_.value().store();
  for (const std::int64_t deadline = steady_ms() + kHandOverMs;
       environments::last_marked(store) == last_start; pause(kLookMs, job_.stop)) {
    if (steady_ms() > deadline) return false;
  }
  while (environments::busy_with(store) == "starting" && !is_set_up()) pause(kLookMs, job_.stop);
  if (is_set_up()) return true;
  const environments::Record now = record();
  if (now.blocked_on.empty() && !now.failure.empty()) throw Error(now.failure);
  return true;
}

}  // namespace odh::tasks
