#include "nodes/membership.h"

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
    if (known.destination != destination || (!name.empty() && name != known.name)) continue;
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

std::string Membership::remove(const Node& node, std::int64_t environments, bool force) const {
  const Link link(node, locations, env);
  std::string left;
  if (environments > 0) {
    if (!force) {
      throw Error("the node " + node.name + " still has " + std::to_string(environments) +
                  (environments == 1 ? " environment" : " environments") +
                  ". Remove each with `odh rm`, or use --force, which leaves them there.");
    }
    left = "Its containers and their work stay there, with ~/" + folder_on(node) +
           ". Add it again by the same name to reach them.";
  } else {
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
  link.discard();
  return left;
}

}  // namespace odh::nodes
