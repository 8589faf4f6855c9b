#pragma once

#include <functional>

#include "egress/rules.h"

namespace odh::egress {

struct Forecaster {
  const config::Sandbox& settings;
  HostFacts facts;
  /// Amends the verdict on a host that an approval may allow.
  std::function<void(Verdict&)> ask;
  /// Without it, a name's addresses are not judged.
  std::function<Addresses(const std::string& name)> look_up;

  /// What the proxy would make of a connection that somebody else opens. That may go to any of the
  /// host's addresses, so all must pass.
  Verdict judge(const Target& target) const;
};

}  // namespace odh::egress
