#include "base/clock.h"
#include "cli/change_lines.h"
#include "cli/containers.h"
#include "cli/report.h"
#include "cli/services.h"
#include "cli/setup.h"

namespace odh::cli {
namespace {

std::string describe(const approvals::Record& record, const std::string& note = "") {
  return "  " + std::to_string(record.id) + "  " + printable(record.request.project) + note + "\n" +
         change_lines(record.request.changes, "      ");
}

std::string describe_all(approvals::Service& service) {
  constexpr std::int64_t kDecisionsShown = 10;
  std::string waiting, approved, decided;
  for (const approvals::Question& question : service.questions.waiting()) {
    const std::string left = std::to_string((question.expires_at - unix_time_ms()) / 1000);
    waiting += describe(question, question.blocking ? "  (denied in " + left + " s)" : "");
  }
  for (const approvals::Record& record : service.ledger.approvals()) approved += describe(record);
  for (const approvals::LoggedDecision& logged : service.ledger.decisions(kDecisionsShown)) {
    decided += "  " + summary(logged.request.changes) + " in " + printable(logged.request.project) +
               ": " + logged.decision.reason + "\n";
  }
  const auto section = [](const std::string& title, const std::string& lines) {
    return title + "\n" + (lines.empty() ? "  none\n" : lines);
  };
  return section("Waiting (odh approvals answer ID once|always|deny)", waiting) +
         section("Approved (odh approvals revoke ID)", approved) +
         section("Latest decisions", decided);
}

int list(const Invocation& call) {
  load_config(call);
  Services services(call.locations);
  if (call.json) {
    print_json(services.approvals.overview());
  } else {
    print_lines(describe_all(services.approvals));
  }
  return 0;
}

int revoke(const Invocation& call) {
  load_config(call);
  if (!Services(call.locations).approvals.ledger.revoke(*call.number("ID", 1, INT64_MAX))) {
    throw Error("there is no such approval. `odh approvals list` shows their numbers.");
  }
  print_lines("Revoked. Commands that are running keep what they were given.");
  return 0;
}

int answer(const Invocation& call) {
  load_config(call);
  const std::int64_t id = *call.number("ID", 1, INT64_MAX);
  Services services(call.locations);
  if (!answer_question(call, services, id, call.value("ANSWER"))) {
    throw Error("that question is not waiting. `odh approvals list` shows those that are.");
  }
  return 0;
}

}  // namespace

Commands approval_commands() {
  const Positional id{"ID", "The number that `odh approvals list` shows", true};
  return {
      {.name = "approvals", .summary = "List, answer and revoke approvals"},
      {.name = "approvals list",
       .summary = "Show the waiting questions, the approvals and the latest decisions",
       .json = true,
       .run = list},
      {.name = "approvals answer",
       .summary = "Answer a waiting question",
       .positionals = {id,
                       {"ANSWER",
                        "once, always (for this project) or deny",
                        true,
                        {"once", "always", "deny"}}},
       .run = answer},
      {.name = "approvals revoke",
       .summary = "Take an approval back",
       .positionals = {id},
       .run = revoke},
  };
}

}  // namespace odh::cli
