#pragma once

#include "base/locations.h"
#include "nodes/registry.h"
#include "nodes/ssh.h"

namespace odh::nodes {

/// The node, or its engine, does not answer. Nothing is known of what is there.
class Unreachable : public Error {
 public:
  Unreachable(const Node& node, const std::string& why)
      : Error("the node " + node.name + " is unreachable: " + why), why_(why) {}
  const char* why() const { return why_.what(); }

 private:
  Error why_;
};

/// The one connection to a node, which all of the user's odh processes share. It outlives this
/// object, and ends after ten idle minutes. Thread-safe. `env` must have no workspace's folder on
/// its PATH.
class Link {
 public:
  Link(Node node, const Locations& locations, Environment env);

  /// Asks nobody, so it stays true until keep-alives notice a silent loss.
  bool is_open() const;
  /// Connects unless it is open. Returns the engine's name. Throws Unreachable. After a refused
  /// login, this process does not try again for five minutes.
  std::string open(const std::stop_token& stop = {}, bool may_prompt = false) const;
  /// Ends that pause, when the user asks for a connection.
  void forget_refusal() const;
  /// Throws Unreachable unless the engine answers over the connection as it is.
  void check(const std::stop_token& stop = {}) const;
  /// Ends the connection, and removes its folder.
  void discard() const;

  /// Held by whoever changes odh's files on the node, until it is closed.
  Fd files_turn(const std::stop_token& stop) const { return turn("files.lock", stop); }
  Ssh ssh(const std::stop_token& stop = {}) const { return {folder_, env_, stop}; }
  std::string engine_socket() const { return folder_ + "/engine"; }
  const Node& node() const { return node_; }

 private:
  Fd turn(const std::string& name, const std::stop_token& stop) const;
  std::string ready_engine() const;
  std::string establish(const std::stop_token& stop, bool may_prompt, int turn) const;

  Node node_;
  std::string folder_;
  Environment env_;
};

/// Throws Unreachable unless the node's engine answers within this time. An attempt to connect
/// goes on in the background. A cluster has no link, and is not asked.
void require_answer(const Node& node, const Locations& locations, const Environment& env,
                    int timeout_ms);

}  // namespace odh::nodes
