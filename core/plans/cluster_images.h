#pragma once

#include "plans/plan.h"

// A cluster has only the images of registries. One that runs as it is needs no engine here: its
// settings are read from its registry. One that needs building is built here, and pushed.
namespace odh::plans {

/// Whether anything is added to its base image.
bool is_built(const Plan& plan);

/// The runtime that has the plan's images and builds them. Null if a cluster takes the base as it
/// is. Throws Error if that should be an engine of this machine, and none works.
runtimes::RuntimePtr engine_for(const Plan& plan, const runtimes::RuntimePtr& runtime);

/// The base as its registry last described it. The id is its name with its digest.
std::optional<runtimes::Image> remembered_base(const Plan& plan, const Sources& sources);
/// Asks the registry, and sets `base_image`. True if that has changed.
bool look_up_base(Plan& plan, const Sources& sources);

/// Where built images go. Throws UsageError if the user has named no registry.
std::string repository_for(const runtimes::Runtime& cluster);

/// Pushes it, and returns the name by which the cluster gets exactly that.
std::string publish(const runtimes::Image& image, const runtimes::Runtime& engine,
                    const runtimes::Runtime& cluster, const Sources& sources);

}  // namespace odh::plans
