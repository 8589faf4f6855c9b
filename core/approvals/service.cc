#include "approvals/service.h"

#include <odh/approval.h>

#include "approvals/consult.h"
#include "approvals/merge.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/path.h"
#include "base/pause.h"

namespace odh::approvals {
namespace {

using enum Decision::Verdict;
constexpr int kPollMs = 50;
constexpr std::int64_t kDecisionsShown = 50;

std::optional<Merged> read_project(const config::Config& config, const Environment& env,
                                   const std::string& workspace) {
  const auto project = config::load_project(workspace, env.get("HOME"));
  if (!project) return std::nullopt;
  return merge(config.sandbox, *project, [&](const std::string& written) {
    return resolve_path(absolute_path(written, workspace)).real;
  });
}

Request project_request(const std::string& workspace, Changes changes) {
  return make_request(ODH_REQUEST_PROJECT, resolve_path(workspace).real, std::move(changes));
}

std::string notice_for(const Request& request, const Decision& decision) {
  return "part of .odh.json loosens the sandbox and is left out, because " + decision.reason +
         ": " + summary(request.changes) + ". To review it, run `odh review " +
         printable(shell_quote(request.project)) + "` outside the sandbox.";
}

}  // namespace

config::Sandbox tightened(const config::Config& config, const Environment& env,
                          const std::string& workspace) {
  const auto merged = read_project(config, env, workspace);
  return merged ? merged->unapproved : config.sandbox;
}

Decision Service::decide(const config::Config& config, const Environment& env,
                         const Request& request, const std::stop_token& stop) {
  Decision decision = consult_all(plugins_, config, env, request, stop);
  if (decision.verdict != ask || !ledger.is_approved(request)) return decision;
  return {allow, "user", "the user had approved it for this project", true};
}

Decision Service::wait_for_person(const Request& request, int wait_ms,
                                  const std::stop_token& stop) {
  const std::int64_t id = questions.open(request, wait_ms);
  const std::int64_t deadline = steady_ms() + wait_ms;
  while (!stop.stop_requested() && steady_ms() < deadline && !questions.is_answered(id)) {
    pause_for(kPollMs, stop);
  }
  if (auto answer = questions.close(id)) return *answer;

  const Decision unanswered{
      deny, "odh",
      stop.stop_requested() ? "the run ended before anyone answered"
                            : "nobody answered in time on the dashboard or with `odh approvals`"};
  ledger.log(request, unanswered);
  return unanswered;
}

AskHost Service::ask_host(ConfigPtr config, Environment env, std::string workspace) {
  return askers_.for_run(
      [this, config = std::move(config), env = std::move(env), workspace = std::move(workspace)](
          const std::string& host, std::uint16_t port, const std::stop_token& stop) {
        const Request request = host_request(resolve_path(workspace).real, host, port);
        Decision decision = decide(*config, env, request, stop);
        if (decision.verdict == ask) return wait_for_person(request, decision.wait_ms, stop);
        ledger.log(request, decision);
        return decision;
      });
}

ProjectSandbox Service::project_sandbox(const ConfigPtr& config, const Environment& env,
                                        const std::string& workspace) {
  auto merged = read_project(*config, env, workspace);
  if (!merged) return {{config, &config->sandbox}};
  Strings notices;
  if (!merged->loosening.empty()) {
    const Request request = project_request(workspace, std::move(merged->loosening));
    const Decision decision = decide(*config, env, request);
    if (decision.verdict == ask) {
      questions.offer_review(request);
    } else if (decision.by != "user") {  // The user's approval was logged when it was given.
      ledger.log(request, decision);
    }
    if (decision.allowed()) return {std::make_shared<config::Sandbox>(std::move(merged->approved))};
    notices.push_back(notice_for(request, decision));
  }
  return {std::make_shared<config::Sandbox>(std::move(merged->unapproved)), notices};
}

Review Service::review(const config::Config& config, const Environment& env,
                       const std::string& workspace) {
  const Request request =
      project_request(workspace, read_project(config, env, workspace).value_or(Merged()).loosening);
  if (request.changes.empty()) return {request, {allow, "odh", "nothing needs approval"}};
  return {request, decide(config, env, request)};
}

Request Service::approve(const config::Config& config, const Environment& env,
                         const std::string& workspace, const std::string& fingerprint) {
  const Review now = review(config, env, workspace);
  if (now.request.fingerprint != fingerprint) {
    throw Error(
        "nothing was approved: the project's settings do not have that fingerprint. They may "
        "have changed since you saw them. Run `odh review` again.");
  }
  accept(now);
  return now.request;
}

void Service::accept(const Review& review) {
  if (review.decision.verdict == deny) {
    ledger.log(review.request, review.decision);
    throw Error("nothing was approved: " + review.decision.reason +
                ". See plugins.approval in the config.");
  }
  if (!review.request.changes.empty()) questions.approve(review.request);
}

Json Service::overview() {
  Json::Array waiting, approved, decided;
  for (const Question& question : questions.waiting()) {
    Json::Object fields = question.fields();
    fields.emplace_back("expires_at", question.expires_at);
    fields.emplace_back("blocking", question.blocking);
    waiting.emplace_back(std::move(fields));
  }
  for (const Record& record : ledger.approvals()) approved.emplace_back(record.fields());
  for (const LoggedDecision& logged : ledger.decisions(kDecisionsShown)) {
    Json::Object fields = logged.fields();
    fields.emplace_back("allowed", logged.decision.allowed());
    fields.emplace_back("by", logged.decision.by);
    fields.emplace_back("reason", logged.decision.reason);
    decided.emplace_back(std::move(fields));
  }
  return Json::Object{{"questions", waiting}, {"approvals", approved}, {"decisions", decided}};
}

}  // namespace odh::approvals
