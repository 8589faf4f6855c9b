#include "base/clock.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/containers.h"
#include "cli/report.h"
#include "cli/services.h"
#include "cli/setup.h"
#include "resolve/workspace.h"

namespace odh::cli {
namespace {

using approvals::Changes;
using approvals::Request;
using Verdict = approvals::Decision::Verdict;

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

std::string standing_of(const approvals::Decision& decision, const char* held_back) {
  if (decision.verdict == Verdict::ask) return std::string(held_back) + " until you approve it.\n";
  return (decision.allowed() ? std::string("This applies") : held_back) + ": " + decision.reason +
         ".\n";
}

/// What a checkout's .odh.json loosens, and what its container's settings do to the host.
struct Reviews {
  Reviews(const Invocation& call, Services& services)
      : workspace(chosen_workspace(call)),
        config(load_config_for(call, workspace)),
        sandbox(services.approvals.review(*config, call.env, workspace)) {
    try {
      container = review_container(call, services).value_or(container);
    } catch (const Error& error) {
      if (!has_sandbox()) throw;
      container.notices.push_back(std::string("The container is not reviewed: ") + error.what());
    }
  }

  bool has_sandbox() const { return !sandbox.request.changes.empty(); }
  bool has_container() const { return !container.request.changes.empty(); }

  std::string fingerprint() const {
    if (!has_container()) return sandbox.request.fingerprint;
    if (!has_sandbox()) return container.request.fingerprint;
    return approvals::make_request("", "",
                                   {{sandbox.request.fingerprint, container.request.fingerprint}})
        .fingerprint;
  }

  const approvals::Decision& decision() const {
    return has_container() && sandbox.decision.allowed() ? container.decision : sandbox.decision;
  }

  std::string text() const {
    const std::string project = printable(sandbox.request.project);
    std::string text;
    for (const std::string& notice : container.notices) text += printable(notice) + "\n";
    if (!has_sandbox() && !has_container())
      return text + "Nothing in " + project + " needs approval.\n";
    if (has_sandbox()) {
      text += ".odh.json in " + project + " loosens the sandbox:\n" +
              change_lines(sandbox.request.changes, "  ") +
              standing_of(sandbox.decision, "This is left out");
    }
    if (has_container())
      text += container.text + standing_of(container.decision, "This does not start");
    return text;
  }

  std::string workspace;
  std::shared_ptr<const config::Config> config;
  approvals::Review sandbox;
  ContainerReview container{{{}, {Verdict::allow}}};
};

std::string approve_line(const Invocation& call, const std::string& fingerprint) {
  const std::string folder =
      resolve_path(anchored(call.has("DIR") ? call.value("DIR") : ".", current_folder())).real;
  const std::string name = call.has("--name") ? " --name " + shell_quote(call.value("--name")) : "";
  return printable("  odh approve " + shell_quote(folder) + name + " --fingerprint " +
                   fingerprint) +
         "\n";
}

int review(const Invocation& call) {
  Services services(call.locations);
  const Reviews found(call, services);
  if (call.has("--resolved"))
    return print_json(Json::Object{{"merged", found.container.merged}}), 0;
  const approvals::Decision& decision = found.decision();
  if (call.json) {
    Json::Array changes = to_json(found.sandbox.request.changes).as_array();
    changes.insert(changes.end(), found.container.changes.begin(), found.container.changes.end());
    print_json(Json::Object{
        {"project", (found.has_container() ? found.container : found.sandbox).request.project},
        {"fingerprint", found.fingerprint()},
        {"changes", changes},
        {"needs_approval", !decision.allowed()},
        {"reason", decision.reason},
        {"notices", found.container.notices}});
  } else {
    const bool asks =
        decision.verdict == Verdict::ask || found.container.decision.verdict == Verdict::ask;
    print_lines(found.text() + (asks ? approve_line(call, found.fingerprint()) : ""));
  }
  return decision.allowed() ? 0 : kNeedsApproval;
}

int approve(const Invocation& call) {
  Services services(call.locations);
  const Reviews found(call, services);
  const std::string given = call.value("--fingerprint");
  const Request& sandbox = found.sandbox.request;
  if (found.has_container() && given != sandbox.fingerprint) {
    // A blocked start names the container's part alone.
    const bool both = found.has_sandbox() && given == found.fingerprint();
    if (both) services.approvals.accept(found.sandbox);
    return approve_container(call, services, both ? found.container.request.fingerprint : given);
  }
  services.approvals.approve(*found.config, call.env, found.workspace, given);
  if (call.json) {
    print_json(Json::Object{{"project", sandbox.project},
                            {"fingerprint", given},
                            {"changes", to_json(sandbox.changes)}});
  } else if (found.has_sandbox()) {
    print_lines("Approved for " + printable(sandbox.project) + ":\n" +
                change_lines(sandbox.changes, "  "));
  } else {
    print_lines(found.text());
  }
  return found.has_container() && !found.has_sandbox() && !found.decision().allowed()
             ? kNeedsApproval
             : 0;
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
  Services services(call.locations);
  if (!answer_question(call, services, id, call.value("ANSWER"))) {
    throw Error("that question is not waiting. `odh approvals list` shows those that are.");
  }
  return 0;
}

}  // namespace

Commands approval_commands() {
  const Positional folder{"DIR",
                          "The workspace; by default the checkout around the current folder"};
  const Option name{"--name", "NAME", "Which of several devcontainer configs"};
  const Positional id{"ID", "The number that `odh approvals list` shows", true};
  return {
      {.name = "review",
       .summary = "Show what a checkout's config does to the host; exit 3 if that needs approval",
       .options = {name, {"--resolved", "", "Print the container's merged configuration instead"}},
       .positionals = {folder},
       .json = true,
       .run = review},
      {.name = "approve",
       .summary = "Approve exactly what was reviewed",
       .options = {{"--fingerprint", "F", "The fingerprint that `odh review` gave", true}, name},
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
