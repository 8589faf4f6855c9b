#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "config/config.h"
#include "protocol/messages.h"

namespace odh::runs {

/// The agent that a server belongs to. It sets the terms of every run there, whatever the caller
/// asked for. Thread-safe.
class Owner {
 public:
  virtual ~Owner() = default;

  /// Replaces the request's workspace and scope.
  virtual void claim(protocol::Request& request) = 0;
  virtual std::shared_ptr<const config::Config> config_for(const protocol::Request& request) = 0;
  /// The ports of the agent's own server, which can start programs outside the sandbox.
  virtual std::vector<std::uint16_t> ports() const = 0;
};

}  // namespace odh::runs
