#include "environments/bring_up.h"

#include <future>

#include "base/files.h"
#include "checkouts/executed_files.h"
#include "environments/adoption.h"
#include "environments/approved.h"
#include "environments/away_mounts.h"
#include "environments/clusters.h"
#include "environments/host_network.h"
#include "environments/inputs.h"
#include "environments/lifecycle.h"
#include "environments/mounts.h"
#include "environments/porter.h"
#include "environments/stop.h"
#include "environments/work.h"
#include "inside/messages.h"
#include "plans/realise.h"
#include "runs/standstill.h"

namespace odh::environments {
namespace {

using runtimes::Container;

std::int64_t inode_of(const Site& site) {
  return static_cast<std::int64_t>(stamp_of(site.checkout.root).inode);
}

std::string rebuild_advice(const Site& site) {
  return " Replace it with `odh rebuild " + printable(shell_quote(site.checkout.folder)) +
         "`, which loses its files outside the workspace and named volumes.";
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

}  // namespace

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
  Container container = with_paths_held(site, approved, [&] {
    return site.own_runtime(approved.plan.compose.has_value())
        ->start(site.record.name(), site.sources().progress);
  });
  site.record.made.value().checkout_inode = inode_of(site);
  return container;
}

void require_same_folder(const Site& site) {
  const std::int64_t then = site.record.made.value().checkout_inode;
  if (then == 0 || then == inode_of(site)) return;
  throw Error("the container still has the folder that was here before." + rebuild_advice(site));
}

}  // namespace odh::environments
