#pragma once

#include <string>
#include <vector>

#include "devcontainer/lifecycle.h"
#include "plans/plan.h"

// What follows from a complete, approved plan.
namespace odh::plans {

/// Builds what the plan needs (Dockerfile, features, the user's ids), updates a lockfile that the
/// checkout has, and describes the container. Its entrypoint runs the features' entrypoints, and
/// then `idle` or the image's own command. `fresh` builds without the cache.
runtimes::Workload realise(const Plan& plan, const std::string& name, const Strings& idle,
                           bool fresh, const Sources& sources);

using devcontainer::Command;
/// The commands of one lifecycle setting, such as "postCreateCommand" or "initializeCommand". Each
/// inner list runs side by side. `merged` is a plan's.
std::vector<std::vector<Command>> lifecycle_steps(const Json& merged, const std::string& setting);

}  // namespace odh::plans
