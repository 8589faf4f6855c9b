#include "nodes/membership.h"

#include <algorithm>

#include "nodes/survey.h"

namespace odh::nodes {
namespace {

/// Why odh's files are still there, or "". The engine need not work for this.
std::string try_to_vacate(const Link& link, const std::stop_token& stop) try {
  vacate(link.ssh(stop), link.node());
  return "";
} catch (const Error& error) {
  return error.what();
}

}  // namespace

Node Membership::add(const std::string& destination, const std::string& name) const {
  Registry registry(database);
  for (const Node& known : registry.all()) {
    if (known.is_cluster() || known.destination != destination ||
        (!name.empty() && name != known.name))
      continue;
    const Link link(known, locations, env);
    link.forget_refusal();
    link.open(stop, may_prompt);
    return known;
  }
  Node node = new_node(destination, name);
  registry.require_vacancy(node);
  const Link link(node, locations, env);
  try {
    node.engine = link.open(stop, may_prompt);
    registry.add(node);
    return node;
  } catch (const Error& error) {
    try_to_vacate(link, stop);
    link.discard();
    const auto* unreachable = dynamic_cast<const Unreachable*>(&error);
    throw Error("cannot add " + destination + ": " +
                (unreachable != nullptr ? unreachable->why() : error.what()));
  }
}

Node Membership::add_cluster(const std::string& runtime, const std::string& place,
                             const std::string& name) const {
  Registry registry(database);
  const std::string whole = clusters(runtime, place)->locate().place;
  const std::vector<Node> all = registry.all();
  const auto known = std::ranges::find_if(all, [&](const Node& it) {
    return it.kind == runtime && it.destination == whole && (name.empty() || name == it.name);
  });
  Node node = known == all.end() ? new_cluster(runtime, whole, name) : *known;
  if (const Status now = status(node); now.state != "connected")
    throw Error("cannot add " + printable(whole) + ": " + now.detail);
  if (known == all.end()) registry.add(node);
  return node;
}

Status Membership::status(const Node& node) const {
  return node.is_cluster() ? status_of(node, clusters)
                           : status_of(Link(node, locations, env), stop);
}

std::string Membership::remove(const Node& node, std::int64_t environments, bool force) const {
  const Link link(node, locations, env);
  std::string left;
  if (environments > 0) {
    if (!force) {
      throw Error("the node " + node.name + " still has " + std::to_string(environments) +
                  (environments == 1 ? " environment" : " environments") +
                  ". Remove each with `odh rm`, or use --force, which leaves them there.");
    }
    left = "Its containers and their work stay there" +
           (node.is_cluster() ? "" : ", with ~/" + folder_on(node)) +
           ". Add it again by the same name to reach them.";
  } else if (!node.is_cluster()) {
    std::string failure;
    link.forget_refusal();
    try {
      link.open(stop, may_prompt);
    } catch (const Unreachable& error) {
      failure = error.what();
    }
    if (link.ssh().master()) failure = try_to_vacate(link, stop);
    if (!failure.empty() && !force)
      throw Error(failure + "\nUse --force to forget it, and leave odh's files there.");
    if (!failure.empty()) left = "odh's files stay there, in ~/" + folder_on(node) + ".";
  }
  Registry(database).remove(node.name);
  if (!node.is_cluster()) link.discard();
  return left;
}

}  // namespace odh::nodes
