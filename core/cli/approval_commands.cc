#include "base/clock.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/report.h"
#include "cli/services.h"
#include "cli/setup.h"
#include "resolve/workspace.h"

namespace odh::cli {
namespace {

using approvals::Changes;
using approvals::Request;
using Verdict = approvals::Decision::Verdict;

constexpr int kNeedsApproval = 3;

std::string chosen_workspace(const Invocation& call) {
  if (!call.has("DIR")) return current_workspace();
  const ResolvedPath folder = resolve_path(anchored(call.value("DIR"), current_folder()));
  if (folder.type != FileType::folder) throw UsageError(call.value("DIR") + " is not a folder");
  if (file_type(folder.real + "/.odh.json") != FileType::missing) return folder.real;
  return resolve::find_workspace("", folder.real, call.env);
}

/// A value must not be able to pose as further lines, so each is made printable by itself.
std::string change_lines(const Changes& changes, const std::string& indent) {
  std::string text;
  for (const approvals::Change& change : changes) text += indent + printable(change.text()) + "\n";
  return text;
}

std::string describe(const approvals::Review& review) {
  const Request& request = review.request;
  const std::string project = printable(request.project);
  if (request.changes.empty()) return "Nothing in " + project + " needs approval.\n";
  const std::string text =
      ".odh.json in " + project + " loosens the sandbox:\n" + change_lines(request.changes, "  ");
  if (review.decision.verdict == Verdict::ask) {
    return text + "This is left out until you approve it:\n  odh approve " +
           printable(shell_quote(request.project)) + " --fingerprint " + request.fingerprint + "\n";
  }
  return text + (review.decision.allowed() ? "This applies: " : "This is left out: ") +
         review.decision.reason + ".\n";
}

Json::Object fields_of(const Request& request) {
  return {{"project", request.project},
          {"fingerprint", request.fingerprint},
          {"changes", to_json(request.changes)}};
}

int review(const Invocation& call) {
  const std::string workspace = chosen_workspace(call);
  const auto config = load_config_for(call, workspace);
  const approvals::Review found =
      Services(call.locations).approvals.review(*config, call.env, workspace);
  if (call.json) {
    Json::Object fields = fields_of(found.request);
    fields.emplace_back("needs_approval", !found.decision.allowed());
    fields.emplace_back("reason", found.decision.reason);
    print_json(fields);
  } else {
    print_lines(describe(found));
  }
  return found.decision.allowed() ? 0 : kNeedsApproval;
}

int approve(const Invocation& call) {
  const std::string workspace = chosen_workspace(call);
  const auto config = load_config_for(call, workspace);
  const Request request =
      Services(call.locations)
          .approvals.approve(*config, call.env, workspace, call.value("--fingerprint"));
  if (call.json) {
    print_json(fields_of(request));
  } else if (request.changes.empty()) {
    print_lines(describe({request}));
  } else {
    print_lines("Approved for " + printable(request.project) + ":\n" +
                change_lines(request.changes, "  "));
  }
  return 0;
}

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
  if (!Services(call.locations).approvals.questions.answer(id, call.value("ANSWER"))) {
    throw Error("that question is not waiting. `odh approvals list` shows those that are.");
  }
  return 0;
}

}  // namespace

Commands approval_commands() {
  const Positional folder{"DIR",
                          "The workspace; by default the checkout around the current folder"};
  const Positional id{"ID", "The number that `odh approvals list` shows", true};
  return {
      {.name = "review",
       .summary = "Show what a checkout's config loosens; exit 3 if that needs approval",
       .positionals = {folder},
       .json = true,
       .run = review},
      {.name = "approve",
       .summary = "Approve exactly what was reviewed",
       .options = {{"--fingerprint", "F", "The fingerprint that `odh review` gave", true}},
       .positionals = {folder},
       .json = true,
       .run = approve},
      {.name = "approvals", .summary = "List, answer and revoke approvals"},
      {.name = "approvals list",
       .summary = "Show the waiting questions, the approvals and the latest decisions",
       .json = true,
       .run = list},
      {.name = "approvals answer",
       .summary = "Answer a waiting question",
       .positionals = {id, {"ANSWER", "once, always (for this project) or deny", true}},
       .run = answer},
      {.name = "approvals revoke",
       .summary = "Take an approval back",
       .positionals = {id},
       .run = revoke},
  };
}

}  // namespace odh::cli
