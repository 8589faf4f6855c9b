#pragma once

#include <string>

#include "environments/site.h"
#include "review/effects.h"

// What odh mounts on top of a plan's own mounts.
namespace odh::environments {

using review::Mounts;
using review::MountsByService;

/// An engine follows links in a source at every start of a container, and one service can start
/// while another runs. So where a writable bind of `own` holds the source of another service's
/// bind, that source and the folders above it become mount points, which cannot be replaced.
Mounts pins_for(const Mounts& own, const Strings& sources);

/// The helper, the agent's folder, the private git directory and the pins. Away, the workspace
/// takes the place of the last two.
MountsByService added_mounts(const Site& site, const plans::Plan& plan,
                             const review::Examination& found);

void add_mounts(runtimes::Workload& workload, const MountsByService& added);

/// Equal for plans that give their containers the same access to the host, as it is written.
std::string digest_of_access(const plans::Plan& plan);
/// Equal if all mounts lead to the same places.
std::string digest_of_mounts(const MountsByService& own, const MountsByService& added);

}  // namespace odh::environments
