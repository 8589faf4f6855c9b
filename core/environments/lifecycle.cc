#include "environments/lifecycle.h"

#include <array>
#include <csignal>
#include <future>

#include "base/exec.h"
#include "base/poll.h"
#include "base/spawn.h"
#include "environments/agent.h"
#include "environments/start_log.h"
#include "plans/realise.h"

namespace odh::environments {
namespace {

using Step = std::vector<plans::Command>;
using Run = std::function<int(const Strings& argv, const runtimes::Progress& progress)>;

void run_side_by_side(const Site& site, const Step& step, const Run& run) {
  constexpr std::size_t kMostAtOnce = 64;
  if (step.size() > kMostAtOnce) throw UsageError("a lifecycle setting has more than 64 commands");
  std::vector<std::future<int>> statuses;
  for (const plans::Command& command : step) site.say("Running " + command.name);
  statuses.reserve(step.size());
  for (const plans::Command& command : step) {
    statuses.push_back(std::async(std::launch::async, [&] {
      return run(command.argv, for_hostile_text(site.context.progress));
    }));
  }
  for (std::size_t at = 0; at < step.size(); ++at) {
    if (const int status = statuses[at].get(); status != 0) {
      throw Error(printable(step[at].name) + " failed with status " + std::to_string(status) +
                  ". `odh logs` has its output. `odh up` tries it again, and `odh rebuild` takes a "
                  "changed one.");
    }
  }
}

int run_on_host(const Site& site, const Strings& argv, const runtimes::Progress& progress) {
  Strings entering = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", site.checkout.folder};
  entering.insert(entering.end(), argv.begin(), argv.end());
  Pipe output = make_pipe();
  const Process child =
      spawn({entering, site.env.entries(), {-1, output.write.get(), output.write.get()}, true});
  output.write.reset();
  const Fd exited = watch_exit(child);
  {
    const std::stop_callback cancel(progress.stop, [child] { ::kill(-child, SIGKILL); });
    // What it leaves in the background may hold the pipe for ever.
    while ((wait_any_readable(std::array{output.read.get(), exited.get()}, -1) & 1) != 0) {
      const std::string text = read_some(output.read.get(), 1 << 16);
      if (text.empty()) output.read.reset();
      progress.say(text);
    }
  }
  const int status = wait_for(child);
  if (progress.stop.stop_requested()) throw Error("cancelled");
  return status;
}

/// A container is of use without it.
void try_agent(const Site& site, Shell& shell) try {
  launch_agent(site, shell, false);
} catch (const Error& error) {
  if (site.context.progress.stop.stop_requested()) throw;
  site.say(std::string("OpenCode was not started: ") + error.what());
}

}  // namespace

bool initialize(const Site& site, const plans::Plan& plan) {
  const std::vector<Step> steps = plans::lifecycle_steps(plan.merged, "initializeCommand");
  for (const Step& step : steps)
    run_side_by_side(site, step, std::bind_front(run_on_host, std::cref(site)));
  return !steps.empty();
}

void run_lifecycle(Site& site, const runtimes::Container& container) try {
  site.take_commands_turn();
  Shell shell(site);
  const Run inside = [&](const Strings& argv, const runtimes::Progress& progress) {
    const auto say = [&](int /*stream*/, std::string_view text) { progress.say(text); };
    return shell.run(shell.command(argv), {.output = say});
  };
  const auto run_all = [&](const char* setting) {
    for (const Step& step : plans::lifecycle_steps(shell.settings(), setting))
      run_side_by_side(site, step, inside);
  };
  Made& made = site.record.made.value();
  shell.exchange_commits();
  std::int64_t number = 0;
  for (const char* setting : {"onCreateCommand", "updateContentCommand", "postCreateCommand"}) {
    for (const Step& step : plans::lifecycle_steps(shell.settings(), setting)) {
      if (number++ < made.steps_done) continue;
      run_side_by_side(site, step, inside);
      made.steps_done = number;
      site.context.registry().save_progress(site.record);
    }
  }
  if (made.started != container.started) {
    run_all("postStartCommand");
    made.started = container.started;
    site.context.registry().save_progress(site.record);
  }
  // Earlier commands may install it, and the next may never end.
  if (is_agent_wanted(site)) try_agent(site, shell);
  run_all("postAttachCommand");
  shell.exchange_commits();
} catch (const Error& error) {
  site.record.failure = error.what();
  site.context.registry().save_progress(site.record);
  throw;
}

}  // namespace odh::environments
