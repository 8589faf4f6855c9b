#pragma once

#include "inside/keep_messages.h"

namespace odh::inside {

/// Has a keeper running, with this process's folder and variables. One whose OpenCode runs stays,
/// unless the order is a restart. It does not wait for OpenCode.
Launched launch(const Order& order);

/// The program that `launch` would want copied; "" if none. It starts nothing.
std::string wanted_offer(const Order& order);

}  // namespace odh::inside
