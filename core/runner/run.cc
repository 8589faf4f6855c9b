#include "runner/run.h"

#include <cstdio>

#include "base/clock.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/spawn.h"
#include "runner/caller.h"
#include "runner/confined.h"
#include "runner/server_link.h"
#include "runner/server_news.h"
#include "runner/unconfined.h"
#include "runner/wrapped.h"

namespace odh::runner {
namespace {

using namespace protocol;

void run_command(Request& request, Outcome& outcome) {
  if (kSystem == System::gnu_linux && file_type(kGuardFolder) != FileType::missing) {
    throw Error(
        "this is already inside an odh sandbox, and they cannot be nested. Run the command "
        "without `odh run`: it is confined anyway.");
  }
  const Terminal terminal;
  request.cwd = callers_folder();
  request.pid = own_process_id();
  if (request.env.empty()) request.env = current_environment_entries();
  request.terminal = terminal.device();

  auto [server, reply, guessed] = ask_server(request);
  const Signals signals;
  while (reply.is<Plan>()) {
    const Plan plan = reply.as<Plan>();
    outcome.backend = plan.backend;
    outcome.unenforced = plan.unenforced;
    const bool wrapped = plan.wrapping.mode != Wrapping::Mode::none;
    if (wrapped) guessed = {};
    const auto reason =
        wrapped ? run_wrapped(server, plan, signals, outcome)
                : run_confined(server, plan, reply.fds, guessed, signals, terminal, outcome);
    if (!reason) return;
    const std::string failure =
        "the backend " + plan.backend + " could not start a sandbox: " + *reason;
    if (std::exchange(request.second_try, true)) {
      server.send(Failed{failure});
    } else {
      server.send(request);
    }
    std::optional<Message> next = await_reply(server, guessed);
    if (!next) throw Error(failure);
    reply = std::move(*next);
  }
  guessed = {};
  const auto refusal = reply.as<Refusal>();
  if (!refusal.run_unconfined) throw Error(refusal.reason);
  say("running unconfined: " + refusal.reason);
  outcome.backend = "none";
  Environment env(request.env);
  for (const auto& [name, value] : Environment(request.declared)) env.set(name, value);
  request.env = env.entries();
  outcome.exit = {"unconfined", run_unconfined(request, refusal.wall_ms, signals)};
  record(server, outcome);
}

}  // namespace

int run(Options options) {
  const std::int64_t started = steady_ms();
  Outcome outcome;
  std::optional<Report> report;
  try {
    check_streams();
    report.emplace(options.report);
    run_command(options.request, outcome);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    outcome.error = error.what();
    say(outcome.error);
  }
  outcome.duration_ms = steady_ms() - started;
  std::fputs(note_for(outcome).c_str(), stderr);
  try {
    if (report) report->write(outcome);
  } catch (const Error& error) {
    say(error.what());
  }
  end_if_interrupted(outcome.exit.status);
  return outcome.exit.status;
}

}  // namespace odh::runner
