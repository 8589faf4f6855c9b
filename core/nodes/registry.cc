#include "nodes/registry.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "store/doorbell.h"

namespace odh::nodes {
namespace {

constexpr std::size_t kLongestName = 63;

bool is_made_of(std::string_view text, std::string_view signs) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || signs.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

/// ssh passes its parts on to the ProxyCommand of a config, as words of a shell.
bool is_destination(const std::string& text) {
  return is_made_of(text, "._-@:/%+[]") && !text.starts_with('-') &&
         text.find("@-") == std::string::npos && text.find("/-") == std::string::npos;
}

std::string host_of(const std::string& destination) {
  const std::string host = destination.substr(destination.find_last_of("@/") + 1);
  const bool may_have_port = destination.starts_with("ssh://");
  return to_lower(may_have_port ? host.substr(0, host.rfind(':')) : host);
}

std::string checked_name(const std::string& chosen) {
  if (!is_made_of(chosen, "._-") || !is_made_of(chosen.substr(0, 1), "") ||
      chosen.size() > kLongestName || contains({kLocal, kAuto}, to_lower(chosen))) {
    throw UsageError("\"" + printable(chosen) +
                     "\" cannot name a node. Give it a --name of up to 63 letters, digits, dots, - "
                     "and _, other than \"local\" and \"auto\".");
  }
  return chosen;
}

}  // namespace

Node new_node(const std::string& destination, const std::string& name) {
  if (!is_destination(destination)) {
    throw UsageError("\"" + printable(destination) +
                     "\" is not an ssh destination. Write [USER@]HOST or ssh://[USER@]HOST[:PORT], "
                     "and put options in ~/.ssh/config.");
  }
  return {checked_name(name.empty() ? host_of(destination) : name), "ssh", destination, "",
          to_hex(random_bytes(4))};
}

Node new_cluster(const std::string& runtime, const std::string& place, const std::string& name) {
  const std::string last = place.substr(place.find_last_of("@/:") + 1);
  return {checked_name(name.empty() ? last : name), runtime, place, runtime,
          to_hex(random_bytes(4))};
}

void Registry::require_vacancy(const Node& node) {
  for (const Node& other : all()) {
    if (other.kind == node.kind && other.destination == node.destination)
      throw Error(node.destination + " is the node " + other.name + " already");
    if (other.name == node.name)
      throw Error("the node " + node.name + " is " + other.destination + ". Give another --name.");
  }
}

void Registry::add(const Node& node) {
  database_.transaction(
      [&] {
        require_vacancy(node);
        database_.execute(
            "INSERT INTO nodes (name, kind, destination, engine, id) VALUES (?, ?, ?, ?, ?)",
            {node.name, node.kind, node.destination, node.engine, node.id});
      },
      store::Durability::synced);
  store::ring(database_);
}

std::optional<Node> Registry::find(const std::string& name) {
  const std::vector<Node> nodes = all();
  const auto found = std::ranges::find(nodes, name, &Node::name);
  return found == nodes.end() ? std::nullopt : std::optional(*found);
}

Node Registry::get(const std::string& name) {
  if (std::optional<Node> found = find(name)) return *found;
  Strings names;
  for (const Node& node : all()) names.push_back(node.name);
  throw UsageError("there is no node \"" + printable(name) + "\". " +
                   (names.empty() ? "Add one with `odh node add SSH-DESTINATION`."
                                  : "The nodes are: " + join(names, ", ") + "."));
}

std::vector<Node> Registry::all() {
  std::vector<Node> nodes;
  database_.query(
      "SELECT name, kind, destination, engine, id FROM nodes ORDER BY name", {},
      [&](const store::Row& row) {
        nodes.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.text(4)});
      });
  return nodes;
}

void Registry::remove(const std::string& name) {
  database_.execute("DELETE FROM nodes WHERE name = ?", {name});
  store::ring(database_);
}

}  // namespace odh::nodes
