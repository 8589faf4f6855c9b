#include "environments/clusters.h"

#include "base/files.h"
#include "devcontainer/mounts.h"
#include "devcontainer/values.h"
#include "environments/busy.h"
#include "environments/lifecycle.h"
#include "environments/start_log.h"
#include "plans/cluster_images.h"
#include "plans/flags.h"
#include "plans/layers.h"

namespace odh::environments {
namespace {

/// The target of a named volume that it has or had; "" if there is none.
std::string volume_of(const Site& site) {
  for (const Json& written : devcontainer::items_at(site.record.made.value().settings, "mounts")) {
    const devcontainer::Mount mount = devcontainer::parse_mount(written);
    if (mount.type == "volume" && !mount.source.empty()) return mount.target;
  }
  return read_file(site.store() + "/volume", 1 << 20).value_or("");
}

}  // namespace

void require_fit_for_cluster(const Site& site, const plans::Plan& plan) {
  Strings refused;
  const Strings words = devcontainer::texts_at(plan.layers.back().written, "runArgs");
  // Without their values, which may be secret.
  std::string flags;
  for (const plans::Flag& flag : plans::run_flags(words)) {
    if (!flag.name.empty()) flags += " --" + printable(flag.name);
  }
  if (!words.empty()) {
    refused.push_back("\"runArgs\"" + flags +
                      ", for which capAdd, containerEnv, mounts or hostRequirements may serve");
  }
  if (!plans::published_ports(devcontainer::value_at(plan.merged, "appPort")).empty())
    refused.emplace_back("\"appPort\", for which forwardPorts serves");
  if (!refused.empty()) {
    throw UsageError("nothing was started, because these settings have no meaning on a cluster: " +
                     join(refused, "; ") + ".");
  }
  if (!plans::is_built(plan)) return;
  plans::repository_for(*site.runtime());
  plans::engine_for(plan, site.runtime());
}

void note_volumes(const Site& site) {
  if (const std::string target = volume_of(site); !target.empty())
    replace_file(site.store() + "/volume", target, 0600);
}

void require_no_volumes(const Site& site) {
  const std::string target = volume_of(site);
  if (target.empty()) return;
  throw Error("nothing was removed. On a cluster, the volume at " + printable(target) +
              " goes with it. To delete its data too, run `odh rm --volumes`.");
}

bool needs_revival(const Record& record, const runtimes::Container& running) {
  if (!record.is_on_cluster() || !record.made || record.made->container != running.id) return false;
  const Made& made = *record.made;
  // The second is for a server that ended half-way.
  return made.prepared != running.started ||
         (made.started != running.started && record.failure.empty());
}

void revive(Site& site) {
  if (!site.context.registry().find(site.record.id)) return;
  site.take_turn();
  const auto container = site.inspect();
  if (!container || container->state != "running" || !needs_revival(site.record, *container))
    return;
  const LockFile busy = mark_busy(site.store(), Work::starting);
  clear_start_log(site.store());
  site.context.progress = with_start_log(site.context.progress, site.store());
  site.say("Setting up the container that the cluster has started");
  site.record.failure.clear();
  site.save();
  run_lifecycle(site, *container);
}

}  // namespace odh::environments
