#include "environments/adoption.h"

#include <unistd.h>

#include "base/files.h"
#include "base/path.h"
#include "environments/placement.h"

namespace odh::environments {
namespace {

constexpr const char* kFolder = "odh.folder";
constexpr const char* kImage = "odh.image";
constexpr const char* kMachine = "odh.machine";
constexpr const char* kOwner = "odh.state";
constexpr const char* kUser = "odh.user";
constexpr const char* kWorkspace = "odh.workspace";

std::string label(const runtimes::Container& container, const char* name) {
  const auto found = container.labels.find(name);
  return found == container.labels.end() ? "" : found->second;
}

/// Two machines can have the same paths, and share a node.
std::string this_machine() {
  return checkouts::id_of("odh " + read_file("/etc/machine-id", 100).value_or(""));
}

bool is_from_here(const Context& context, const runtimes::Container& container) {
  return label(container, kMachine) == this_machine() &&
         label(container, kOwner) == context.locations.state_dir;
}

/// Not in the environment's store, which `rm --force` removes.
std::string placement_note(const Site& site, const std::string& node) {
  return site.context.folder() + "/placed/" + site.record.id + "@" + node;
}

}  // namespace

void note_placement(const Site& site) {
  const std::string path = placement_note(site, site.record.node);
  make_folders(std::string(parent_of(path)));
  replace_file(path, "");
}

bool was_placed(const Site& site) {
  return file_type(placement_note(site, site.record.node)) != FileType::missing;
}

void forget_placement(const Site& site) {
  ::unlink(placement_note(site, site.record.node).c_str());
}

void add_labels(runtimes::Workload& workload, const plans::Plan& plan) {
  workload.labels[kFolder] = plan.checkout.folder;
  workload.labels[kOwner] = Locations::from(plan.variables.host).state_dir;
  workload.labels[kMachine] = this_machine();
  workload.labels[kImage] = workload.image;
  workload.labels[kUser] = workload.remote_user;
  workload.labels[kWorkspace] = plan.workspace_folder;
}

void adopt(Site& site, const runtimes::Container& container) {
  if (site.record.made) return;
  settle_place(site);
  if (site.record.is_away() && !is_from_here(site.context, container)) {
    throw Error("another machine or user has an environment on " + site.record.whereabouts() +
                " for a checkout with this path. Use another node, or another path.");
  }
  if (site.record.is_away()) note_placement(site);
  site.record.made = {.runtime = site.runtime()->name(),
                      .container = container.id,
                      .image = site.record.is_away() ? label(container, kImage) : "",
                      .user = label(container, kUser),
                      .folder = label(container, kWorkspace),
                      .steps_done = Made::kAllSteps,
                      .started = container.started,
                      .prepared = container.started};
  site.save();
}

void adopt_all(const Context& context, const std::string& node, bool is_away,
               const std::vector<runtimes::Container>& containers) {
  for (const runtimes::Container& container : containers) {
    const std::string folder = label(container, kFolder);
    if (label(container, kOwner) != context.locations.state_dir || !is_absolute(folder) ||
        file_type(folder) != FileType::folder) {
      continue;
    }
    if (is_away && !is_from_here(context, container)) continue;
    if (context.registry().find(checkouts::id_of(folder)).value_or(Record()).made) continue;
    Site site(context, checkouts::checkout_at(folder, context.env));
    if (site.record.made || site.record.name() != container.name) continue;
    if (is_away && file_type(placement_note(site, node)) == FileType::missing) continue;
    site.take_turn();
    if (site.record.made) continue;
    site.record.node = node;
    if (site.inspect()) adopt(site, container);
  }
}

}  // namespace odh::environments
