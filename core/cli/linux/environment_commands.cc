#include "base/files.h"
#include "cli/containers.h"
#include "cli/linux/attendant.h"
#include "cli/linux/exec.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "environments/overview.h"
#include "environments/start.h"
#include "environments/stop.h"

namespace odh::cli {
namespace {

using environments::Site;

/// Makes a command of a function that works on one environment.
template <void (*work)(const Invocation&, const Attendant&, Site&)>
int on_site(const Invocation& call) {
  Services services(call.locations);
  Attendant attendant(call, services);
  attendant.cancel_on_signals();
  Site site = attendant.site();
  try {
    work(call, attendant, site);
    return 0;
  } catch (const environments::Blocked& blocked) {
    return attendant.report(blocked, site);
  }
}

template <bool rebuild>
void start(const Invocation& call, const Attendant& attendant, Site& site) {
  const auto given = [&](const char* option) {
    return call.has(option) ? std::optional(call.value(option)) : std::nullopt;
  };
  environments::start(site, {rebuild, call.has("--no-cache"), given("--name"), false,
                             call.has("--no-agent"), given("--node")});
  attendant.report(site, rebuild);
}

void stop(const Invocation& /*call*/, const Attendant& attendant, Site& site) {
  environments::stop(site);
  attendant.report(site);
}

void remove(const Invocation& call, const Attendant& attendant, Site& site) {
  // These can be told no more once it is gone.
  const std::string notices = notice_lines(environments::describe(site, true));
  environments::remove(site, call.has("--force"), call.has("--volumes"));
  attendant.context.progress.say(notices);
  print_lines("Removed the environment of " + printable(site.record.folder) + ".");
}

void logs(const Invocation& call, const Attendant& /*attendant*/, Site& site) {
  site.context.progress.say = [](std::string_view text) { write_all(1, text); };
  environments::show_logs(site, call.has("--follow"));
}

void accept(const Invocation& call, const Attendant& /*attendant*/, Site& site) {
  const Json before = accept_files(site);
  if (call.json) return print_json(before);
  const std::string lines = notice_lines(before);
  print_lines(lines.empty() ? "Nothing is flagged."
                            : "These files are now taken as seen:\n" + lines);
}

int list(const Invocation& call) {
  Services services(call.locations);
  environments::Context context = Attendant(call, services).context;
  context.env = safe_env(call);
  const Json::Array all = environments::describe_all(context, true);
  if (call.json) return print_json(Json::Object{{"environments", all}}), 0;
  if (all.empty()) return print_lines("There are no environments. Start one with `odh up`."), 0;
  std::vector<Strings> rows = {{"STATE", "RUNTIME", "CHECKOUT"}};
  std::string notes;
  for (const Json& it : all) {
    const auto text = [&](const char* key) {
      return it.at(key).is_null() ? "" : it.at(key).as_string();
    };
    rows.push_back({text("state") + (text("waits_for").empty() ? "" : ", needs approval"),
                    text("runtime") + (text("node").empty() ? "" : " on " + text("node")),
                    text("checkout")});
    std::string lines = notice_lines(it);
    for (const char* key : {"detail", "failure"}) {
      if (!text(key).empty()) lines += "  ! " + printable(text(key)) + "\n";
    }
    if (!lines.empty()) notes += printable(text("checkout")) + ":\n" + lines;
  }
  print_rows(rows);
  if (!notes.empty()) print_lines(notes);
  return 0;
}

}  // namespace

Commands environment_commands() {
  const Positional folder{"DIR", "The checkout; by default the one around the current folder"};
  const Option name{"--name", "NAME", "Which of several configs: its folder in .devcontainer"};
  const Option no_agent{"--no-agent", "", "Start the container without OpenCode"};
  const auto command = [&](const char* words, const char* summary, auto run,
                           const std::vector<Option>& options = {}, bool json = true) {
    return Command{.name = words,
                   .summary = summary,
                   .options = options,
                   .positionals = {folder},
                   .json = json,
                   .run = run};
  };
  return {
      command("up", "Start a checkout's environment; exit 3 if that needs approval",
              on_site<start<false>>,
              {name,
               no_agent,
               {"--node", "NODE", "Where it runs: a node, local, or auto for the least loaded"}}),
      command("rebuild",
              "Replace an environment's container with one made from the config as it is now",
              on_site<start<true>>,
              {name, no_agent, {"--no-cache", "", "Build its images from scratch"}}),
      command("stop", "Stop an environment's container", on_site<stop>),
      command("rm", "Remove an environment's container. The checkout stays", on_site<remove>,
              {{"--force", "", "Even if commits have not come home"},
               {"--volumes", "", "With its conversations, and the volumes that only it has"}},
              false),
      {.name = "exec",
       .summary = "Run a program in an environment",
       .positionals = {folder},
       .takes_command = true,
       .run = exec_in_environment},
      command("logs", "Show what an environment's last start and its container have printed",
              on_site<logs>, {{"--follow", "", "Wait for more"}}, false),
      command("accept", "Stop flagging the changes to files that this machine may execute",
              on_site<accept>),
      {.name = "ls", .summary = "List the environments", .json = true, .run = list},
  };
}

}  // namespace odh::cli
