#include "base/path.h"
#include "cli/linux/attendant.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "environments/overview.h"

namespace odh::cli {
namespace {

using environments::Project;

int add(const Invocation& call) {
  Services services(call.locations);
  const Attendant attendant(call, services);
  const Project project =
      attendant.context.registry().add_project(attendant.site().checkout.project);
  call.json ? print_json(to_json(project)) : print_lines("Added " + printable(project.path) + ".");
  return 0;
}

int list(const Invocation& call) {
  Services services(call.locations);
  Json::Array all;
  for (const Project& project : Attendant(call, services).context.registry().projects()) {
    all.push_back(to_json(project));
    if (!call.json) print_lines(printable(project.path));
  }
  if (call.json) return print_json(Json::Object{{"projects", all}}), 0;
  if (all.empty()) print_lines("There are no projects. Add one with `odh project add`.");
  return 0;
}

int remove(const Invocation& call) {
  Services services(call.locations);
  const Attendant attendant(call, services);
  const std::string named = resolve_path(folder_given(call, "DIR")).real;
  environments::Registry registry = attendant.context.registry();
  if (!registry.remove_project(named) &&
      !registry.remove_project(attendant.site().checkout.project)) {
    throw Error(printable(named) + " is not a project. `odh project list` shows them.");
  }
  print_lines("Removed the project. Its files and its approvals stay.");
  return 0;
}

}  // namespace

Commands project_commands() {
  const Positional folder{"DIR", "The checkout; by default the one around the current folder"};
  return {{.name = "project", .summary = "Add, list and remove projects"},
          {.name = "project add",
           .summary = "Add a checkout as a project",
           .positionals = {folder},
           .json = true,
           .run = add},
          {.name = "project list", .summary = "List the projects", .json = true, .run = list},
          {.name = "project remove",
           .summary = "Forget a project that has no environment",
           .positionals = {folder},
           .run = remove}};
}

}  // namespace odh::cli
