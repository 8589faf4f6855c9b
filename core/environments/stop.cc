#include "environments/stop.h"

#include <filesystem>

#include "base/files.h"
#include "environments/adoption.h"
#include "environments/gate.h"
#include "environments/shell.h"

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

void bring_commits_home(const Site& site) {
  const auto container = site.record.made ? site.inspect() : std::nullopt;
  try {
    if (container && container->state == "running") Shell(site).exchange_commits();
  } catch (const Error& error) {
    // A container must not be able to keep itself from being stopped. Its commits stay in the
    // store.
    site.say(std::string("Its commits could not be brought home: ") + error.what());
  }
}

/// A container's root leaves files that only a container's root may remove.
void empty_from_inside(const Site& site) {
  const runtimes::RuntimePtr runtime = site.own_runtime();
  const runtimes::Workload cleaner{
      .name = site.record.name(),
      .image = site.record.made.value().image,
      .user = "0",
      .entrypoint = {inside::kHelper, "idle"},
      .mounts = {provide_helper(site.context),
                 {"bind", resolve_path(site.store()).real, "/.odh/store"}}};
  runtime->create(cleaner, {});
  runtime->exec(cleaner.name, {{inside::kHelper, "empty", "/.odh/store"}, "0"}, {});
  runtime->remove(cleaner.name, false, {});
}

}  // namespace

void stop(Site& site) {
  take_turn_of_known(site);
  bring_commits_home(site);
  if (site.inspect()) site.own_runtime()->stop(site.record.name(), site.sources().progress);
}

void remove(Site& site, bool force, bool with_data) {
  take_turn_of_known(site);
  const auto require_saved = [&] {
    const std::string unsaved = force ? "" : site.git().unsaved();
    if (unsaved.empty()) return;
    throw Error("nothing was removed. " + unsaved +
                " Save that, or drop it with `odh rm --force`.");
  };
  if (site.record.made) {
    bring_commits_home(site);
    require_saved();
    if (site.inspect()) site.own_runtime()->stop(site.record.name(), site.sources().progress);
    require_saved();
    site.own_runtime()->remove(site.record.name(), with_data, site.sources().progress);
  }
  stop_waiting(site);
  site.git().release();
  std::error_code refused;
  std::filesystem::remove_all(site.store(), refused);
  if (refused) empty_from_inside(site);
  std::filesystem::remove_all(site.store());
  site.context.registry().remove(site.record.id);
}

}  // namespace odh::environments
