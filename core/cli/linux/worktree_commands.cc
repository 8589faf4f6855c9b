#include "base/path.h"
#include "cli/linux/attendant.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "worktrees/worktrees.h"

namespace odh::cli {
namespace {

using environments::Context;

template <void (*work)(const Invocation&, const Context&, const std::string& project)>
int on_project(const Invocation& call) {
  Services services(call.locations);
  Attendant attendant(call, services);
  attendant.cancel_on_signals();
  const std::string folder = folder_given(call, "--dir");
  work(call, attendant.context, environments::checkout_around(attendant.context, folder).folder);
  return 0;
}

void add(const Invocation& call, const Context& context, const std::string& project) {
  const worktrees::Worktree added =
      worktrees::add(context, project, call.value("BRANCH"), call.value("--from"));
  call.json ? print_json(describe(context, added)) : print_lines(printable(added.folder));
}

void list(const Invocation& call, const Context& context, const std::string& project) {
  Json::Array all;
  std::vector<Strings> rows = {{"BRANCH", "PATH"}};
  for (const worktrees::Worktree& it : worktrees::list(context, project)) {
    all.push_back(describe(context, it));
    rows.push_back({it.branch.empty() ? "(detached)" : it.branch,
                    it.folder + (it.is_missing ? " (missing)" : "")});
  }
  call.json ? print_json(Json::Object{{"worktrees", all}}) : print_rows(rows);
}

void remove(const Invocation& call, const Context& context, const std::string& project) {
  const std::string name = call.value("BRANCH");
  // No branch's name starts with a dot.
  const std::string meant = name.starts_with('.') ? anchored(name, current_folder()) : name;
  if (!worktrees::remove(context, project, meant, call.has("--force"))) {
    throw Error(printable(name) + " has no linked worktree. `odh worktree list` shows them.");
  }
  print_lines("Removed the worktree of " + printable(name) + ".");
}

}  // namespace

Commands worktree_commands() {
  const Option folder{"--dir", "DIR", "The project; by default the one around the current folder"};
  return {{.name = "worktree", .summary = "Add, list and remove a project's git worktrees"},
          {.name = "worktree add",
           .summary = "Check a branch out in a folder of its own, and print that",
           .options = {{"--from", "REF", "Where a new branch starts; by default HEAD"}, folder},
           .positionals = {{"BRANCH", "A branch of yours or of a remote's, or a new one", true}},
           .json = true,
           .run = on_project<add>},
          {.name = "worktree list",
           .summary = "List the worktrees",
           .options = {folder},
           .json = true,
           .run = on_project<list>},
          {.name = "worktree remove",
           .summary = "Remove a worktree, its environment, and the branch if odh made it",
           .options = {{"--force", "", "Even with uncommitted or unmerged work"}, folder},
           .positionals = {{"BRANCH", "Its branch, or its absolute path", true}},
           .run = on_project<remove>}};
}

}  // namespace odh::cli
