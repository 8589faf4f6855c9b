#pragma once

#include <functional>
#include <memory>
#include <string>

#include "egress/loop.h"
#include "egress/target.h"

namespace odh::egress {

/// Looks names up on threads of their own, since the system's resolver blocks and cannot be
/// cancelled. One gate's slow names take only a few of the threads.
class Resolver {
 public:
  using LookUp = std::function<Addresses(const std::string& name)>;
  /// One gate's count of look-ups in flight, which may outlive the gate.
  using InFlight = std::shared_ptr<int>;

  struct Answer {
    Addresses addresses;
    Addresses own;  ///< This host's addresses at the time; left empty for a loopback target.
    std::string error;
  };

  Resolver(Loop& loop, LookUp look_up) : loop_(loop), look_up_(std::move(look_up)) {}

  /// At least one address, or Error.
  Task<Answer> resolve(Target target, InFlight of_gate);

 private:
  Future<Answer> start(const Target& target, const InFlight& of_gate);

  Loop& loop_;
  LookUp look_up_;
  int in_flight_ = 0;
  WaitQueue room_;
};

}  // namespace odh::egress
