#include "environments/start.h"

#include "environments/adoption.h"
#include "environments/agent.h"
#include "environments/bring_up.h"
#include "environments/busy.h"
#include "environments/gate.h"
#include "environments/lifecycle.h"
#include "environments/placement.h"
#include "environments/start_log.h"

namespace odh::environments {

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
  std::optional<runtimes::Container> container;
  try {
    settle_place(site);
    container = site.inspect();
    if (container) adopt(site, *container);
    const bool anew = !container || container->state != "running" || options.rebuild;
    if (anew) clear_start_log(site.store());
    site.context.progress = with_start_log(site.context.progress, site.store());
    if (anew) container = bring_up(site, container, options);
    require_same_folder(site);
    site.record.made.value().container = container->id;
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
