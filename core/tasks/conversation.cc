#include "tasks/conversation.h"

#include <algorithm>

#include "base/clock.h"
#include "environments/agent.h"
#include "tasks/turns.h"

namespace odh::tasks {
namespace {

constexpr int kLookMs = 50, kRetryMs = 1000, kLongestPauseMs = 60'000;

hosted::Client await_client(const Job& job, const hosted::Agents& agents) {
  constexpr int kPatienceMs = 180'000, kGraceMs = 5000;
  const std::string& id = job.variant().environment;
  const std::int64_t begun = steady_ms();
  // Its keeper starts it again if it fails, so a failure counts only if it keeps coming back.
  for (int failing_ms = 0;; pause(kLookMs, job.stop)) {
    const std::string state = agents.describe(id).at("state").as_string();
    if (contains({"missing", "failed"}, state)) failing_ms += kLookMs;
    if (state == "ready" || failing_ms > kGraceMs || steady_ms() > begun + kPatienceMs)
      return agents.client(id);
  }
}

/// A turn may have failed for want of a key or a setting, which the user has added since.
void restart_if_idle(const Job& job, const hosted::Agents& agents, const environments::Site& site,
                     environments::Shell& shell) {
  constexpr int kNoticeMs = 30'000;
  const std::string& id = job.variant().environment;
  if (!await_client(job, agents).busy().empty()) return;
  const std::string old = agents.authorization(id);
  launch_agent(site, shell, true);
  for (int ms = 0; ms < kNoticeMs && agents.authorization(id) == old; ms += kLookMs)
    pause(kLookMs, job.stop);
}

void note_conversation(Job& job, const hosted::Client& client, const std::string& origin) {
  const hosted::Conversation now = client.show(job.variant().conversation);
  job.note([&](Variant& it) {
    it.go_to("running", now.failure);
    it.activity = now.state == "new" ? "working" : now.state;
    it.page = client.page(it.conversation, origin);
    it.cost = now.cost;
    it.input_tokens = now.input_tokens;
    it.output_tokens = now.output_tokens;
    for (const hosted::Permission& asked : now.permissions)
      it.permissions.push_back(to_json(asked));
  });
}

void note_activity(Job& job, const std::string& activity, const std::string& because) {
  job.note([&](Variant& it) {
    it.go_to("running", because);
    it.activity = activity;
  });
}

/// False if it is to be looked at again even without news.
bool look(Job& job, const hosted::Agents& agents, const std::string& origin) try {
  const Json agent = agents.describe(job.variant().environment);
  const std::string& state = agent.at("state").as_string();
  if (state == "ready") {
    note_conversation(job, agents.client(job.variant().environment), origin);
    // OpenCode 1 says that a turn is over before it has noted why that failed.
    return job.variant().activity != "failed";
  }
  if (contains({"missing", "failed"}, state))
    return note_activity(job, "unreachable", agent.at("detail").as_string()), true;
  if (state == "starting" || job.variant().step == "stopped") return true;

  const auto site = site_of(job.context(), job.variant());
  const auto container = site && site->record.made ? site->inspect() : std::nullopt;
  // If it runs, the link to it is about to be made.
  if (container && container->state == "running") return false;
  if (container && container->state == "starting")
    return note_activity(job, "unreachable", container->detail), false;
  job.go_to("stopped", container ? "its container was stopped" : "its container was removed");
  return true;
} catch (const Error& error) {
  if (job.stop.stop_requested()) throw;
  note_activity(job, "unreachable", error.what());
  return false;
}

}  // namespace

void begin_conversation(Job& job, const hosted::Agents& agents, const std::string& origin) {
  const auto site = site_of(job.context(), job.variant());
  if (!site) throw Error("its environment was removed");
  environments::Shell shell(*site);
  launch_agent(*site, shell, false);
  if (!job.variant().conversation.empty()) restart_if_idle(job, agents, *site, shell);
  const hosted::Client client = await_client(job, agents);
  if (job.variant().conversation.empty() || !client.has(job.variant().conversation)) {
    const std::string id = client.create(job.task.title());
    job.note([&](Variant& it) { it.conversation = id; });
  }
  const Variant& variant = job.variant();
  const std::string state = client.show(variant.conversation).state;
  if (contains({"new", "failed"}, state)) {
    const std::string text =
        state == "new" ? job.task.prompt : "Your last turn was cut short. Go on with the task.";
    client.prompt(variant.conversation, {text, variant.model, variant.agent});
  }
  note_conversation(job, client, origin);
}

void follow_conversation(Job& job, const hosted::Agents& agents, const std::string& origin) {
  const std::string environment = job.variant().environment;
  for (int pause_ms = kRetryMs;;) {
    const std::int64_t seen = agents.news(environment);
    const bool settled = look(job, agents, origin);
    const std::int64_t again = steady_ms() + pause_ms;
    while (agents.news(environment) == seen && (settled || steady_ms() < again))
      pause(2 * kLookMs, job.stop);
    const bool has_news = agents.news(environment) != seen;
    pause_ms = has_news ? kRetryMs : std::min(2 * pause_ms, kLongestPauseMs);
  }
}

}  // namespace odh::tasks
