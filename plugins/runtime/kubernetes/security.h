#pragma once

#include "common/workload.h"
#include "kubernetes/settings.h"

// Who a pod runs as, and with what rights. Kubernetes runs every program of a container as one
// user, given by number. So a container starts as root, and odh-pod drops to the user that is
// meant.
namespace odh::kubernetes {

/// Whether odh-pod starts the main program. It cannot start an entrypoint that only the image
/// knows.
bool is_wrapped(const Workload& workload);
/// Whether an init container has to find out who the image's user is.
bool asks_image_for_user(const Workload& workload, const Settings& settings);
/// The value of kUserVariable.
std::string user_variable(const Workload& workload, const Settings& settings);

// Each is a securityContext.
json::object pod_security(const Settings& settings);
json::object prepare_security(const Settings& settings);
/// Only what the workload asks for. Throws for what a cluster cannot do.
json::object main_security(const Workload& workload, const Settings& settings);

}  // namespace odh::kubernetes
