#pragma once

#include "nodes/registry.h"
#include "nodes/ssh.h"

// What odh runs on a node to find its engine, and to leave it.
namespace odh::nodes {

/// odh's folder on the node, from the home folder there.
std::string folder_on(const Node& node);
/// A script's first line: it sets $folder to that folder's whole path.
std::string folder_line(const Node& node);

struct Survey {
  std::string engine;
  std::string socket;  ///< Of its API, on the node.
};

/// Finds the node's engine or, for a new node, one that a client on this PATH can drive. Starts
/// Podman's service. Throws Error if there is none, or if odh's helper cannot run there.
Survey survey(const Ssh& ssh, const Node& node, const Environment& env);

/// Ends that service, and removes odh's folder.
void vacate(const Ssh& ssh, const Node& node);

}  // namespace odh::nodes
