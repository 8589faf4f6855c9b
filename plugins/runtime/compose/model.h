#pragma once

#include "common/workload.h"

// A Compose model is input for Compose, in which a dollar sign is written twice.
namespace odh::runtime {

/// The model to start: `services.model` with the workload added to its main service, and with
/// nothing left that Compose would look up. `engine` is from describe_engine.
json::object final_model(const Workload& workload, const json::value& services,
                         const json::value& engine);

/// What to name after `up`. Where none were chosen, all that have no profile.
Strings started_services(const json::value& services);

}  // namespace odh::runtime
