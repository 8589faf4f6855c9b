#include "environments/start.h"

#include <future>

#include "base/files.h"
#include "checkouts/executed_files.h"
#include "environments/adoption.h"
#include "environments/agent.h"
#include "environments/away_mounts.h"
#include "environments/busy.h"
#include "environments/clusters.h"
#include "environments/gate.h"
#include "environments/host_network.h"
#include "environments/host_paths.h"
#include "environments/inputs.h"
#include "environments/lifecycle.h"
#include "environments/mounts.h"
#include "environments/placement.h"
#include "environments/porter.h"
#include "environments/start_log.h"
#include "environments/stop.h"
#include "environments/work.h"
#include "inside/messages.h"
#include "plans/realise.h"
#include "runs/standstill.h"

namespace odh::environments {
namespace {

using runtimes::Container;

/// A plan that is complete, and approved as it is.
struct Approved {
  plans::Plan plan;
  review::Examination found;
  HostPaths paths{found.paths};
};

Approved approved_plan(Site& site, const std::string& action) {
  plans::Plan plan = read_plan(site, action != "up");
  Review review = admit(site, plan, action);
  while (plans::complete(plan, site.sources())) review = admit(site, plan, action);
  return {std::move(plan), std::move(review.found)};
}

/// The files that a host command runs, or the engine's client reads, are not part of the plan.
review::Inputs require_unchanged(const Site& site, const Approved& approved) {
  review::Examination now = review::examine(approved.plan, *site.context.config);
  if (now.changes == approved.found.changes) return std::move(now.inputs);
  throw Error(
      "a file that was approved changed during the start, so nothing was started. Try again.");
}

/// initializeCommand may have written files that the plan reads.
void take_new_files(Site& site, Approved& approved, const std::string& action) {
  plans::Plan plan = read_plan(site);
  Review review = review_of(site, plan);
  while (review.decision.allowed() && plans::complete(plan, site.sources()))
    review = review_of(site, plan);
  const auto config_of = [](const plans::Plan& it) { return it.layers.back().written.dump(); };
  if (!review.decision.allowed() && config_of(plan) == config_of(approved.plan)) {
    // The old plan lacks what the command is there to provide.
    approved = approved_plan(site, action);
  } else if (review.decision.allowed()) {
    approved = {std::move(plan), std::move(review.found)};
  } else {
    require_unchanged(site, approved);
    site.say(
        "The settings changed during the start. The approved ones are used; `odh review` shows the "
        "new.");
  }
}

/// Starts it while no sandboxed command can replace a path, and undoes that if anything else did.
Container with_paths_held(const Site& site, const Approved& approved,
                          const std::function<Container()>& start) {
  if (site.record.is_away()) return start();
  const Fd lock = runs::hold_names_still(site.context.locations, site.checkout.root);
  approved.paths.check();
  Container container = start();
  try {
    approved.paths.check();
  } catch (const Error&) {
    site.own_runtime()->stop(site.record.name(), {});
    throw;
  }
  return container;
}

std::int64_t inode_of(const Site& site) {
  return static_cast<std::int64_t>(stamp_of(site.checkout.root).inode);
}

std::string rebuild_advice(const Site& site) {
  return " Replace it with `odh rebuild " + printable(shell_quote(site.checkout.folder)) +
         "`, which loses its files outside the workspace and named volumes.";
}

/// Whether the stopped container is the one to start. Throws Error if it is not, and may not go.
bool can_restart(const Site& site, const Approved& approved, const MountsByService& added,
                 bool may_replace) {
  const Made& made = site.record.made.value();
  const bool same_mounts = made.mounts == digest_of_mounts(approved.found.mounts, added);
  if (same_mounts && made.access == digest_of_access(approved.plan)) return true;
  if (may_replace) return false;
  if (!same_mounts)
    throw Error("the stopped container was made with other mounts." + rebuild_advice(site));
  if (!decide(site, made.effects).allowed()) {
    throw Error("the stopped container was made with settings that are no longer approved." +
                rebuild_advice(site));
  }
  site.say(
      "The container keeps the settings that it was made with. `odh rebuild` applies the new "
      "ones.");
  return true;
}

Container create(Site& site, const Approved& approved, const MountsByService& added, bool replaces,
                 bool fresh) {
  const plans::Plan& plan = approved.plan;
  const plans::Sources sources = site.sources();
  approved.paths.check();
  runtimes::Workload workload =
      plans::realise(plan, site.record.name(), {inside::kHelper, "idle"}, fresh, sources);
  if (site.record.is_away()) {
    drop_binds(workload);
  } else {
    workload.env.merge(checkouts::PrivateGit::variables());
    withhold_raw_sockets(workload, approved.found.changes);
  }
  add_mounts(workload, added);
  add_labels(workload, plan);
  compose::Stage copies(site.store() + "/inputs");
  use_reviewed_inputs(workload, require_unchanged(site, approved), copies);
  if (replaces) site.own_runtime()->remove(workload.name, false, sources.progress);

  if (site.record.is_away() && !site.record.made && !was_placed(site)) note_unused(site);
  // It is on record before it exists, so that a crash leaves nothing unlisted.
  site.record.made = {site.runtime()->name(),
                      "",
                      workload.image,
                      workload.remote_user,
                      plan.workspace_folder,
                      plan.variables.id,
                      plans::merged_as_written(plan),
                      digest_of_access(plan),
                      digest_of_mounts(approved.found.mounts, added),
                      approved.found.changes,
                      inode_of(site)};
  site.save();
  if (site.record.is_away()) {
    note_placement(site);
    if (site.record.is_on_cluster()) note_volumes(site);
    furnish(site, workload);
  }
  site.say("Starting the container");
  return with_paths_held(site, approved, [&] {
    return site.runtime(plan.compose.has_value())->create(workload, sources.progress);
  });
}

Container bring_up(Site& site, const std::optional<Container>& old, const StartOptions& options) {
  const std::string action = options.fresh ? "fresh" : options.rebuild ? "rebuild" : "up";
  if (site.record.is_away()) site.away_git().check();
  Approved approved = approved_plan(site, action);
  for (const std::string& notice : approved.plan.notices) site.say(notice);
  // Until now it could change the checkout. Its other services may be running too.
  if (site.record.made && ((old && old->state != "stopped") || approved.plan.compose)) {
    stop(site);
    require_unchanged(site, approved);
  }
  if (initialize(site, approved.plan)) take_new_files(site, approved, action);
  auto accepted = std::async(std::launch::async, checkouts::accept_executed_files, site.checkout,
                             site.store(), site.env, true);
  const MountsByService added = added_mounts(site, approved.plan, approved.found);
  accepted.get();
  if (!old || options.rebuild || !can_restart(site, approved, added, options.just_approved)) {
    const bool has_remains = old || (site.record.made && approved.plan.compose);
    return create(site, approved, added, has_remains, options.fresh);
  }
  site.say("Starting the container");
  return with_paths_held(site, approved, [&] {
    return site.own_runtime(approved.plan.compose.has_value())
        ->start(site.record.name(), site.sources().progress);
  });
}

}  // namespace

void start(Site& site, const StartOptions& options) {
  // A folder without a config does not become a project, and a wrong name is not remembered.
  if (!site.record.made || options.config_name)
    config_file(site.checkout, options.config_name.value_or(site.record.config_name));
  if (!contains({"local", "auto"}, options.node.value_or("local")))
    site.context.node(*options.node);
  site.take_turn();
  const LockFile busy = mark_busy(site.store(), Work::starting);
  const std::string name = options.config_name.value_or(site.record.config_name);
  if (site.record.made && name != site.record.config_name && !options.rebuild) {
    throw UsageError(
        "the container was made from another config. To replace it, run: odh rebuild --name " +
        printable(shell_quote(name)));
  }
  site.record.config_name = name;
  if (options.node) site.record.node = place_for(site, *options.node);
  plan_agent(site, options.just_approved ? is_agent_wanted(site) : !options.no_agent);
  std::optional<Container> container;
  try {
    settle_place(site);
    container = site.inspect();
    if (container) adopt(site, *container);
    const bool anew = !container || container->state != "running" || options.rebuild;
    if (anew) clear_start_log(site.store());
    site.context.progress = with_start_log(site.context.progress, site.store());
    if (anew) {
      container = bring_up(site, container, options);
      site.record.made.value().checkout_inode = inode_of(site);
    }
    Made& made = site.record.made.value();
    if (made.checkout_inode != 0 && made.checkout_inode != inode_of(site)) {
      throw Error("the container still has the folder that was here before." +
                  rebuild_advice(site));
    }
    made.container = container->id;
    site.record.failure.clear();
    site.save();
  } catch (const Blocked&) {
    throw;
  } catch (const Error& error) {
    site.record.failure = error.what();
    site.save();
    throw;
  }
  run_lifecycle(site, *container);
}

}  // namespace odh::environments
