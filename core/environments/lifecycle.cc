#include "environments/lifecycle.h"

#include <future>

#include "config/personal.h"
#include "environments/agent.h"
#include "environments/dotfiles.h"
#include "environments/host_command.h"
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

void run_setup(const Site& site, Shell& shell, const std::string& command) {
  site.say("Running your set-up command");
  const int status =
      shell.run_shown(shell.command({"/bin/sh", "-c", shell.variables().replace(command)}));
  if (status == 0) return;
  throw Error("your set-up command failed with status " + std::to_string(status) +
              ". `odh logs` has its output. Correct `setup` in " + site.context.config->file +
              ", and run `odh up` again.");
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
    run_side_by_side(site, step, std::bind_front(run_on_host, site.checkout.folder, site.env));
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
  // Only its volumes are as before, as after a rebuild.
  if (site.record.is_on_cluster() && made.prepared != container.started) {
    made.prepared = container.started;
    made.steps_done = 0;
    site.context.registry().save_progress(site.record);
  }
  if (site.record.is_away()) shell.send_branch();
  shell.exchange_commits();
  std::int64_t number = 0;
  const auto record_done = [&](std::int64_t steps) {
    if (std::exchange(made.steps_done, steps) != steps)
      site.context.registry().save_progress(site.record);
  };
  const auto once = [&](const std::function<void()>& step) {
    if (number++ < made.steps_done) return;
    step();
    record_done(number);
  };
  for (const char* setting : {"onCreateCommand", "updateContentCommand", "postCreateCommand"}) {
    for (const Step& step : plans::lifecycle_steps(shell.settings(), setting))
      once([&] { run_side_by_side(site, step, inside); });
  }
  // The user's own are read anew each time, so that a failed one can be corrected.
  const config::Personal own = config::personal_for(*site.context.config, site.checkout.project);
  if (!own.dotfiles.empty()) once([&] { install_dotfiles(site, shell, own); });
  if (own.dotfiles.empty()) ++number;
  for (const std::string& command : own.setup) once([&] { run_setup(site, shell, command); });
  record_done(Made::kAllSteps);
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
