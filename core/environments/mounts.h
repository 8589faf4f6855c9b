#pragma once

#include <map>
#include <string>
#include <vector>

#include "environments/site.h"

// What odh mounts on top of a plan's own mounts.
namespace odh::environments {

using Mounts = std::vector<runtimes::Mount>;
/// By Compose service. The main container's are under "".
using MountsByService = std::map<std::string, Mounts>;

/// An engine follows links in a source at every start of a container, and one service can start
/// while another runs. So where a writable bind of `own` holds the source of another service's
/// bind, that source and the folders above it become mount points, which cannot be replaced.
Mounts pins_for(const Mounts& own, const Strings& sources);

/// The helper, the private git directory and the pins.
MountsByService added_mounts(const Site& site, const plans::Plan& plan);

void add_mounts(runtimes::Workload& workload, const MountsByService& added);

/// Equal for plans that give their containers the same access to the host, as it is written.
std::string digest_of_access(const plans::Plan& plan);
/// Equal if all mounts lead to the same places.
std::string digest_of_mounts(const plans::Plan& plan, const MountsByService& added);

}  // namespace odh::environments
