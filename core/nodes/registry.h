#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/database.h"

namespace odh::nodes {

/// What stands for this machine, and for the least loaded one. No node has these names.
inline constexpr const char *kLocal = "local", *kAuto = "auto";

/// Another machine or a cluster that runs environments.
struct Node {
  std::string name;
  std::string kind;         ///< "ssh", or the name of a cluster's runtime plugin.
  std::string destination;  ///< Of ssh, or a cluster's place.
  std::string
      engine;      ///< "docker" or "podman"; empty until it has been surveyed. A cluster's kind.
  std::string id;  ///< Random. It names the node's folder, here and there.

  bool is_cluster() const { return kind != "ssh"; }
};

/// An ssh node that is not on record yet. An empty name is taken from the destination. Throws
/// UsageError.
Node new_node(const std::string& destination, const std::string& name);

/// The same for a cluster.
Node new_cluster(const std::string& runtime, const std::string& place, const std::string& name);

/// Thread-safe.
class Registry {
 public:
  explicit Registry(store::Database& database) : database_(database) {}

  /// Throws Error if its name or its destination is taken.
  void add(const Node& node);
  void require_vacancy(const Node& node);
  std::optional<Node> find(const std::string& name);
  /// Throws UsageError, which lists the nodes that there are.
  Node get(const std::string& name);
  /// By name.
  std::vector<Node> all();
  void remove(const std::string& name);

 private:
  store::Database& database_;
};

}  // namespace odh::nodes
