#pragma once

#include "engine/engine.h"

// Podman has no daemon, and each start of it costs some 50 ms. So odh runs its API on demand.
namespace odh::runtime {

/// The socket of the service for this caller. Callers whose Podman would differ get different ones.
std::string service_socket(const Engine& podman);

/// Starts the service if it is not running. It ends by itself when it has been idle for a while.
Fd connect_to_service(const Engine& podman);

}  // namespace odh::runtime
