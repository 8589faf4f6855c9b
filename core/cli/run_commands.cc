#include "base/channel.h"
#include "cli/command.h"
#include "cli/report.h"
#include "cli/services.h"
#include "cli/setup.h"
#include "protocol/messages.h"
#include "protocol/rendezvous.h"
#include "resolve/workspace.h"
#include "runs/project_settings.h"
#include "runs/why.h"

namespace odh::cli {
namespace {

int why(const Invocation& call) {
  Strings asked;
  for (const char* kind : {"read", "write", "host", "exec"}) {
    if (call.has(std::string("--") + kind)) asked.emplace_back(kind);
  }
  if (asked.size() != 1) throw UsageError("give one of --read, --write, --host and --exec");
  const std::string& kind = asked.front();
  const std::string cwd = current_folder();
  const auto config = std::make_shared<const config::Config>(load_config(call));
  const std::string workspace = resolve::find_workspace(call.value("--workspace"), cwd, call.env);
  Services services(call.locations);
  const approvals::ProjectSandbox project =
      runs::project_settings(services.approvals, config, call.env, workspace);

  const runs::Answer answer = runs::why(
      services.approvals, {*config, *project.settings, call.env, call.locations, workspace}, kind,
      call.value("--" + kind), cwd);
  if (call.json) {
    Json report = to_json(answer.reason);
    report.as_object().emplace(report.as_object().begin(), "allowed", answer.allowed);
    print_json(report);
  } else {
    print_lines((answer.allowed ? "allowed: " : "denied: ") + kind + " " +
                printable(answer.reason.target) + "\n  rule: " + printable(answer.reason.rule));
    if (!answer.allowed) print_lines("  " + printable(answer.reason.remedy));
    for (const std::string& notice : project.notices) print_lines(notice);
  }
  return answer.allowed ? 0 : 1;
}

/// A scope with nothing running has ended by itself, so that is no error.
int end_scope(const Invocation& call) {
  const std::string name = call.value("NAME");
  const Channel server(connect_unix(protocol::scope_socket(call.locations, name)));
  if (!server || !server.send(protocol::EndScope{name}) || server.receive()) return 0;
  if (!connect_unix(protocol::scope_socket(call.locations, name))) return 0;
  throw Error("a run in the scope " + name +
              " did not end. Continue it if it is stopped, and try again.");
}

}  // namespace

Commands run_commands() {
  return {
      // The front program runs commands itself, and leaves only the help to this one.
      {.name = "run",
       .summary = "Run one command in the sandbox",
       .options = {{"-c", "STRING",
                    "Instead of PROGRAM, run this with bash, else sh; on Windows, cmd.exe"},
                   {"--backend", "NAME", "Use this sandbox backend, whatever the config says"},
                   {"--workspace", "DIR",
                    "What it may change; by default the git checkout here, else this folder"},
                   {"--scope", "NAME",
                    "Share a loopback and background processes until `odh scope end NAME`"},
                   {"--timeout", "SECONDS", "Stop the command after this long"},
                   {"--report", "FILE", "Write the status and what was blocked there, as JSON"}},
       .takes_command = true,
       .details = "The exit status is the command's, or 128+n if signal n ended it; 124 after a\n"
                  "timeout; 125 if the sandbox could not be set up and the command did not run;\n"
                  "126 if it cannot be executed; 127 if it is not found.",
       .run = [](const Invocation&) -> int {
         throw UsageError("odh-core does not run commands. Use `odh run`.");
       }},
      {.name = "why",
       .summary = "Say whether the sandbox allows something, and by which rule",
       .options = {{"--read", "PATH", "Reading this file or folder"},
                   {"--write", "PATH", "Creating or changing this file or folder"},
                   {"--host", "HOST[:PORT]", "Connecting to this host"},
                   {"--exec", "NAME", "Running this program"},
                   {"--workspace", "DIR", "As for odh run"}},
       .json = true,
       .details = "The exit status is 0 if it is allowed, and 1 if it is denied.",
       .run = why},
      {.name = "scope", .summary = "Manage the runs that share a --scope"},
      {.name = "scope end",
       .summary = "Stop every process of a scope",
       .positionals = {{"NAME", "The scope", true}},
       .run = end_scope},
  };
}

}  // namespace odh::cli
