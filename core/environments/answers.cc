#include "environments/answers.h"

#include <algorithm>

#include <odh/approval.h>

#include <future>

#include "environments/gate.h"
#include "environments/overview.h"
#include "environments/start.h"

namespace odh::environments {

Json::Array approve_and_resume(const Site& site, const std::string& fingerprint) {
  const Context& context = site.context;
  const Review now = review_of(site, read_plan(site));
  if (now.request.fingerprint != fingerprint) {
    throw Blocked("nothing was approved, because the settings have changed since that review", now);
  }
  context.approvals.accept(now);
  context.registry().add_project(site.checkout.project);
  site.say("Approved for " + site.checkout.project + ".");
  std::vector<std::future<Json>> starts;
  std::vector<Record> waited = context.registry().unblock(fingerprint);
  // This checkout's start may have been blocked by the settings as they were then.
  if (!contains({"", fingerprint}, site.record.blocked_on)) waited.push_back(site.record);
  starts.reserve(waited.size());
  for (const Record& record : waited) {
    starts.push_back(std::async(std::launch::async, [&context, record] {
      Site waiting(context, record);
      start(waiting, {.rebuild = record.blocked_action != "up",
                      .fresh = record.blocked_action == "fresh",
                      .just_approved = true});
      return describe(waiting, false);
    }));
  }
  Json::Array started;
  for (auto& one : starts) started.push_back(one.get());
  return started;
}

void keep_stopped(const Context& context, const std::string& fingerprint) {
  context.registry().unblock(fingerprint);
  for (const approvals::Question& question : context.approvals.questions.waiting()) {
    if (question.request.fingerprint == fingerprint)
      context.approvals.questions.answer(question.id, "deny");
  }
}

bool answer(const Context& context, std::int64_t id, const std::string& choice) {
  const std::vector<approvals::Question> questions = context.approvals.questions.waiting();
  const auto question = std::ranges::find(questions, id, &approvals::Question::id);
  if (question == questions.end() || question->request.kind != ODH_REQUEST_CONTAINER ||
      !contains({"always", "deny"}, choice)) {
    return context.approvals.questions.answer(id, choice);
  }
  const std::string& fingerprint = question->request.fingerprint;
  const std::vector<Record> records = context.registry().all();
  const auto waiting = std::ranges::find(records, fingerprint, &Record::blocked_on);
  if (choice == "deny" || waiting == records.end()) {
    keep_stopped(context, fingerprint);
    return choice == "deny";
  }
  Site site(context, *waiting);
  try {
    approve_and_resume(site, fingerprint);
  } catch (const Blocked&) {
    // The question is then about the settings as they are now.
    site.take_turn();
    if (!site.record.blocked_action.empty())
      admit(site, read_plan(site), site.record.blocked_action);
    throw;
  }
  return true;
}

}  // namespace odh::environments
