#include "environments/work.h"

#include "checkouts/snapshot.h"
#include "environments/stop.h"

namespace odh::environments {

std::string snapshot_work(Site& site) {
  bring_home(site);
  return checkouts::snapshot(site.checkout, site.store(), site.env);
}

std::string commit_work(Site& site, const std::string& message) {
  bring_home(site);
  return checkouts::commit_snapshot(site.checkout, site.store(), site.env, message);
}

std::string unsaved_work(Site& site) {
  bring_home(site);
  return site.git().unsaved();
}

}  // namespace odh::environments
