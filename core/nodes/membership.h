#pragma once

#include "nodes/status.h"

namespace odh::nodes {

/// Adds and removes nodes for a caller.
struct Membership {
  store::Database& database;
  const Locations& locations;
  Environment env;  ///< With no workspace's folder on its PATH.
  Clusters clusters;
  std::stop_token stop;
  bool may_prompt = false;  ///< Whether ssh may ask on the terminal.

  /// Records it once its engine answers, and leaves nothing otherwise. For one that is known
  /// already it only connects, which is how a password is typed again.
  Node add(const std::string& destination, const std::string& name) const;

  /// The same for a cluster. Its runtime fills in what `place` leaves open.
  Node add_cluster(const std::string& runtime, const std::string& place,
                   const std::string& name) const;

  /// As it is now. It connects if it must.
  Status status(const Node& node) const;

  /// Removes odh's files from it, and forgets it. If environments live there or it is unreachable,
  /// that takes `force`, and it is only forgotten. Returns a sentence on what stays there, or "".
  std::string remove(const Node& node, std::int64_t environments, bool force) const;
};

}  // namespace odh::nodes
