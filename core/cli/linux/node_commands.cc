#include <unistd.h>

#include <future>

#include "api/linux/node_routes.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "nodes/membership.h"
#include "nodes/status.h"
#include "plugin_host/host.h"

namespace odh::cli {
namespace {

/// What each of these commands works with.
struct Desk {
  explicit Desk(const Invocation& call)
      : database(call.locations.database_file()),
        membership{database,
                   call.locations,
                   plugin_host::without_path_entries_in(call.env, current_workspace()),
                   {},
                   ::isatty(STDIN_FILENO) == 1} {}

  Json describe(const nodes::Node& node) {
    return to_json(node, status_of(nodes::Link(node, membership.locations, membership.env)),
                   api::environments_on(database, node.name));
  }

  store::Database database;
  const nodes::Membership membership;
};

Strings row_of(const Json& node) {
  const auto text = [&](const char* key) { return node.at(key).as_string(); };
  std::string state = text("state") + ": " + text("detail");
  if (!node.at("load").is_null()) {
    char load[32];
    std::snprintf(load, sizeof load, "%.2f", node.at("load").as_number());
    state = text("state") + ", load " + load + " on " + node.at("cpus").dump() + " CPUs";
  }
  return {text("name"), text("destination"), text("engine"), node.at("environments").dump(), state};
}

int add(const Invocation& call) {
  Desk desk(call);
  const nodes::Node node = desk.membership.add(call.value("SSH-DESTINATION"), call.value("--name"));
  if (call.json) {
    print_json(desk.describe(node));
  } else {
    print_lines("The node " + node.name + " is connected, and runs " + node.engine +
                ". Use it with `odh up --node " + node.name + "`.");
  }
  return 0;
}

int list(const Invocation& call) {
  Desk desk(call);
  std::vector<std::future<Json>> asked;
  for (const nodes::Node& node : nodes::Registry(desk.database).all())
    asked.push_back(std::async(std::launch::async, [&desk, node] { return desk.describe(node); }));
  Json::Array all;
  std::vector<Strings> rows{{"NAME", "DESTINATION", "ENGINE", "ENVIRONMENTS", "STATE"}};
  for (std::future<Json>& answer : asked) rows.push_back(row_of(all.emplace_back(answer.get())));
  if (call.json) {
    print_json(Json::Object{{"nodes", all}});
  } else if (all.empty()) {
    print_lines("There are no nodes. Add one with `odh node add SSH-DESTINATION`.");
  } else {
    print_rows(rows);
  }
  return 0;
}

int remove(const Invocation& call) {
  Desk desk(call);
  const nodes::Node node = nodes::Registry(desk.database).get(call.value("NAME"));
  const std::string left = desk.membership.remove(
      node, api::environments_on(desk.database, node.name), call.has("--force"));
  if (call.json) {
    print_json(Json::Object{{"left", left}});
  } else {
    print_lines("Removed the node " + node.name + "." + (left.empty() ? "" : " " + left));
  }
  return 0;
}

}  // namespace

Commands node_commands() {
  return {
      {.name = "node", .summary = "Add, list and remove machines that run environments"},
      {.name = "node add",
       .summary = "Add a machine that has sshd, and Docker or Podman",
       .options = {{"--name", "NAME", "What to call it; by default its host's name"}},
       .positionals = {{"SSH-DESTINATION", "As for ssh: [USER@]HOST, or a Host of its config",
                        true}},
       .json = true,
       .run = add},
      {.name = "node list",
       .summary = "List the nodes, as they are now",
       .json = true,
       .run = list},
      {.name = "node remove",
       .summary = "Remove odh's files from a node, and forget it",
       .options = {{"--force", "", "Forget it even if it has environments, or is unreachable"}},
       .positionals = {{"NAME", "The node", true}},
       .json = true,
       .run = remove},
  };
}

}  // namespace odh::cli
