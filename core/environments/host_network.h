#pragma once

#include "approvals/request.h"
#include "runtimes/runtime.h"

namespace odh::environments {

/// On the host's network, a raw socket reads the dashboard's token off the loopback. So such a
/// workload loses NET_RAW, unless `approved` grants it.
void withhold_raw_sockets(runtimes::Workload& workload, const approvals::Changes& approved);

}  // namespace odh::environments
