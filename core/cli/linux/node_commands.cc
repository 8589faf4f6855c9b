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
        plugins(call.locations),
        membership{database,
                   call.locations,
                   safe_env(call),
                   [this, &call](const std::string& runtime, const std::string& place) {
                     return runtimes::cluster_at(plugins, load_config(call), membership.env,
                                                 runtime, place);
                   },
                   {},
                   ::isatty(STDIN_FILENO) == 1} {}

  Json describe(const nodes::Node& node) {
    return to_json(node, membership.status(node), api::environments_on(database, node.name));
  }

  store::Database database;
  plugin_host::Host plugins;
  const nodes::Membership membership;
};

Strings row_of(const Json& node) {
  const auto text = [&](const char* key) { return node.at(key).as_string(); };
  std::string state = text("state") + (text("detail").empty() ? "" : ": " + text("detail"));
  if (!node.at("load").is_null()) {
    char load[32];
    std::snprintf(load, sizeof load, "%.2f", node.at("load").as_number());
    state = text("state") + ", load " + load + " on " + node.at("cpus").dump() + " CPUs";
  }
  return {text("name"), text("destination"), text("engine"), node.at("environments").dump(), state};
}

nodes::Node join_node(const Invocation& call, const nodes::Membership& membership) {
  const std::string name = call.value("--name"), destination = call.value("DESTINATION");
  if (!call.has("--kubernetes")) {
    if (call.has("--namespace")) throw UsageError("--namespace goes with --kubernetes CONTEXT");
    if (call.has("--runtime"))
      return membership.add_cluster(call.value("--runtime"), destination, name);
    if (!destination.empty()) return membership.add(destination, name);
  } else if (destination.empty() && !call.has("--runtime")) {
    if (call.value("--namespace").find('@') != std::string::npos)
      throw UsageError("a namespace has only lower-case letters, digits and -");
    return membership.add_cluster(
        "kubernetes", call.value("--namespace") + "@" + call.value("--kubernetes"), name);
  }
  throw UsageError("give either an ssh destination or --kubernetes CONTEXT");
}

int add(const Invocation& call) {
  Desk desk(call);
  const nodes::Node node = join_node(call, desk.membership);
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
       .summary = "Add a machine that has sshd, and Docker or Podman, or a cluster",
       .options = {{"--name", "NAME", "What to call it; by default its host's or context's name"},
                   {"--kubernetes", "CONTEXT",
                    "Add the cluster of this context of your kubeconfig"},
                   {"--namespace", "NAME", "The namespace there; by default the context's"},
                   {"--runtime", "PLUGIN",
                    "Add a cluster of this runtime; DESTINATION is its place"}},
       .positionals = {{"DESTINATION", "As for ssh: [USER@]HOST, or a Host of its config"}},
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
