#include "environments/adoption.h"

#include "base/files.h"
#include "base/path.h"

namespace odh::environments {
namespace {

constexpr const char* kFolder = "odh.folder";
constexpr const char* kOwner = "odh.state";
constexpr const char* kUser = "odh.user";
constexpr const char* kWorkspace = "odh.workspace";

std::string label(const runtimes::Container& container, const char* name) {
  const auto found = container.labels.find(name);
  return found == container.labels.end() ? "" : found->second;
}

}  // namespace

void add_labels(runtimes::Workload& workload, const plans::Plan& plan) {
  workload.labels[kFolder] = plan.checkout.folder;
  workload.labels[kOwner] = Locations::from(plan.variables.host).state_dir;
  workload.labels[kUser] = workload.remote_user;
  workload.labels[kWorkspace] = plan.workspace_folder;
}

void adopt(Site& site, const runtimes::Container& container) {
  if (site.record.made) return;
  site.record.made = {.runtime = site.runtime()->name(),
                      .container = container.id,
                      .user = label(container, kUser),
                      .folder = label(container, kWorkspace),
                      .steps_done = Made::kAllSteps};
  site.save();
}

void adopt_all(const Context& context, const std::vector<runtimes::Container>& containers) {
  for (const runtimes::Container& container : containers) {
    const std::string folder = label(container, kFolder);
    if (label(container, kOwner) != context.locations.state_dir || !is_absolute(folder) ||
        file_type(folder) != FileType::folder) {
      continue;
    }
    Site site(context, checkouts::checkout_at(folder, context.env));
    if (site.record.made || site.record.name() != container.name) continue;
    site.take_turn();
    if (site.inspect()) adopt(site, container);
  }
}

}  // namespace odh::environments
