#include "environments/stop.h"

#include <filesystem>
#include <future>

#include "base/clock.h"
#include "base/files.h"
#include "environments/adoption.h"
#include "environments/agent_mounts.h"
#include "environments/busy.h"
#include "environments/clusters.h"
#include "environments/gate.h"
#include "environments/helper_mounts.h"
#include "environments/shell.h"
#include "environments/work.h"

namespace odh::environments {
namespace {

void take_turn_of_known(Site& site) {
  if (site.context.registry().find(site.record.id)) return site.take_turn();
  const auto container = site.inspect();
  if (!container)
    throw Error(printable(site.record.folder) + " has no environment. `odh ls` lists them.");
  site.take_turn();
  adopt(site, *container);
}

/// Calls `then` once the commits are home, or sooner: a container must not be able to keep itself
/// from being stopped. What has not come home stays in the store.
void after_exchange(const Site& site, const std::function<void()>& then) {
  const auto container = site.inspect();
  if (!container || container->state != "running") return then();
  const Site same(site.context, site.checkout);
  auto exchange = std::async(std::launch::async, [&] {
    try {
      same.record.is_away() ? note_work(same) : Shell(same).exchange_commits();
      return true;
    } catch (const std::exception& error) {
      same.say(std::string("Its commits could not be brought home: ") + error.what());
      return false;
    }
  });
  exchange.wait_for(std::chrono::seconds(20));
  then();
  if (exchange.get() && site.record.is_away()) note_stopped(site, *container);
}

void stop_containers(const Site& site) {
  site.own_runtime()->stop(site.record.name(), site.sources().progress);
}

void require_saved(const Site& site) {
  const std::string unsaved = site.git().unsaved();
  if (unsaved.empty()) return;
  throw Error("nothing was removed. " + unsaved + " With the checkout at " +
              printable(site.record.folder) +
              ", `odh up` brings it home, and `odh ls` says what holds it back. `odh rm --force` "
              "drops it.");
}

/// Its volumes go too, since nothing would list them afterwards.
void remove_away(Site& site, bool force, bool with_data) {
  const auto take = [&] {
    site.own_runtime()->remove(site.record.name(), true, site.sources().progress);
    forget_placement(site);
  };
  if (force) return after_exchange(site, take);
  if (!with_data && site.record.made.value().settings.find("service") != nullptr) {
    throw Error(
        "nothing was removed. On a node, the volumes of a Compose project go with it. To delete "
        "their data too, run `odh rm --volumes`.");
  }
  if (!with_data && site.record.is_on_cluster()) require_no_volumes(site);
  const std::string unsaved = unsaved_work(site);
  if (unsaved.empty()) return take();
  throw Error("nothing was removed. " + unsaved + " With the environment of " +
              printable(site.record.folder) +
              " running, what is committed in it comes home. `odh rm --force` drops the rest.");
}

/// A container's root leaves files that only a container's root may remove.
void empty_from_inside(const Site& site, const std::string& folder) {
  const runtimes::RuntimePtr runtime = site.own_runtime();
  const runtimes::Workload cleaner{
      .name = site.record.name(),
      .image = site.record.made.value_or(Made()).image,
      .user = "0",
      .entrypoint = {inside::kHelper, "idle"},
      .mounts = {provide_helper(site.context), {"bind", resolve_path(folder).real, "/.odh-store"}}};
  runtime->create(cleaner, {});
  runtime->exec(cleaner.name, {{inside::kHelper, "empty", "/.odh-store"}, "0"}, {});
  runtime->remove(cleaner.name, false, {});
}

}  // namespace

void remove_folder(const Site& site, const std::string& folder) {
  std::error_code refused;
  std::filesystem::remove_all(folder, refused);
  if (!refused) return;
  try {
    empty_from_inside(site, folder);
    std::filesystem::remove_all(folder);
  } catch (const std::exception&) {
    // A new environment must not start from what is left.
    const std::string aside = folder + ".left-" + std::to_string(unix_time_ms());
    std::filesystem::rename(folder, aside);
    site.say("The container's root left files in " + aside + ". Remove that folder as root.");
  }
}

void stop(Site& site) {
  take_turn_of_known(site);
  const LockFile busy = mark_busy(site.store(), Work::stopping);
  if (site.record.made) after_exchange(site, [&] { stop_containers(site); });
}

void remove(Site& site, bool force, bool with_data) {
  take_turn_of_known(site);
  const LockFile busy = mark_busy(site.store(), Work::stopping);
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      if (!force || site.context.progress.stop.stop_requested()) throw;
      site.say(std::string("Going on, although: ") + error.what());
    }
  };
  if (site.record.made && site.record.is_away()) {
    attempt([&] { remove_away(site, force, with_data); });
  } else if (site.record.made) {
    attempt([&] {
      after_exchange(site, [&] {
        if (!force) require_saved(site);
        stop_containers(site);
      });
      if (!force) require_saved(site);
      site.own_runtime()->remove(site.record.name(), with_data, site.sources().progress);
    });
  }
  stop_waiting(site);
  attempt([&] { site.record.is_away() ? site.away_git().release() : site.git().release(); });
  if (with_data) discard_agent_folder(site);
  remove_folder(site, site.store());
  site.context.registry().remove(site.record.id);
}

}  // namespace odh::environments
