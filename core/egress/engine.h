#pragma once

#include "egress/exposed_ports.h"
#include "egress/loop.h"
#include "egress/proxy.h"
#include "egress/relay.h"
#include "egress/resolver.h"

namespace odh::egress {

/// What all gates share. It belongs to the loop's thread and to whoever has entered the loop.
struct Engine {
  explicit Engine(ProxyOptions given) : options(std::move(given)) {}
  ~Engine() { loop.stop(); }

  ProxyOptions options;
  Loop loop;
  Relay relay;
  Resolver resolver{loop, options.look_up};
  ExposedPorts exposed{loop};
  std::size_t connections = 0;
};

}  // namespace odh::egress
