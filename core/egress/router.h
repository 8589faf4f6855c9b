#pragma once

#include <optional>

#include "egress/proxy.h"
#include "egress/resolver.h"
#include "egress/rules.h"
#include "egress/stream.h"
#include "egress/upstream.h"

namespace odh::egress {

/// A connection that leads to an allowed target.
struct Route {
  Target target;
  StreamPtr stream;
  std::optional<Upstream> upstream;  ///< Set if the stream ends at a proxy.
  bool reused = false;
};

/// Applies one gate's rules. Every outgoing connection is made here, and every failure is a
/// Failure.
class Router {
 public:
  Router(Engine& engine, GateOptions options) : engine_(engine), options_(std::move(options)) {}

  Engine& engine() const { return engine_; }
  const GateOptions& options() const { return options_; }

  /// For plain HTTP. `previous` is used again if it leads to the same target and is still open.
  Task<Route> route(Target target, Route previous);
  /// A stream whose other end is the target itself.
  Task<StreamPtr> tunnel(Target target);
  Task<StreamPtr> to_host_port(std::uint16_t port);

  bool is_forbidden(std::uint16_t port) const;
  void report(const Denial& denial) const;

 private:
  /// Returns whether it took an approval.
  Task<bool> admit(const Target& target);
  Task<Route> dial(Target target, bool approved, bool through);
  Task<Route> dial_in_time(Target target, bool approved, bool through);
  Task<StreamPtr> dial_upstream(const Target& target, const Upstream& upstream);
  Addresses permitted(const Target& target, const Resolver::Answer& answer, bool approved) const;
  [[noreturn]] void refuse(const Target& target, const Verdict& verdict) const;

  Engine& engine_;
  GateOptions options_;
  Resolver::InFlight look_ups_ = std::make_shared<int>();
};

}  // namespace odh::egress
