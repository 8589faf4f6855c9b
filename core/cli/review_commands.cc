#include "base/files.h"
#include "base/path.h"
#include "cli/change_lines.h"
#include "cli/containers.h"
#include "cli/report.h"
#include "cli/services.h"
#include "cli/setup.h"
#include "resolve/workspace.h"

namespace odh::cli {
namespace {

using approvals::Request;
using Verdict = approvals::Decision::Verdict;

std::string chosen_workspace(const Invocation& call) {
  if (!call.has("DIR")) return current_workspace();
  const ResolvedPath folder = resolve_path(folder_given(call, "DIR"));
  if (folder.type != FileType::folder) throw UsageError(call.value("DIR") + " is not a folder");
  if (file_type(folder.real + "/.odh.json") != FileType::missing) return folder.real;
  return resolve::find_workspace("", folder.real, call.env);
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
  const std::string folder = resolve_path(folder_given(call, "DIR")).real;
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

}  // namespace

Commands review_commands() {
  const Positional folder{"DIR",
                          "The workspace; by default the checkout around the current folder"};
  const Option name{"--name", "NAME", "Which of several devcontainer configs"};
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
  };
}

}  // namespace odh::cli
