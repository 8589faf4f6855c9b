#pragma once

#include "base/environment.h"
#include "runs/facilities.h"

namespace odh::agents {

/// Serves OpenCode's plugin on stdin and stdout, and its agent's commands on a socket of their own,
/// until stdin closes. Then it stops whatever they left running.
///
/// A message is one line: a number, a space and a JSON object with an "op". The first is "start".
/// The reply has the same number, and an "error" if it is a refusal.
void serve_plugin(runs::Shared shared, const Environment& env);

}  // namespace odh::agents
