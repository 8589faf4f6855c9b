#pragma once

#include <set>
#include <string>

#include "checkouts/host_git.h"
#include "checkouts/inside_git.h"

namespace odh::checkouts {

/// Brings all that `work` needs into the host's objects, by way of a quarantine in which it is
/// checked. `host` are the host's refs. Adds each id that did not make it to `refused`, with why,
/// and leaves out those that are there already.
void take_in(const Refs& work, const Refs& host, const Loan& loan, HostGit& git,
             const InsideGit& inside, Refs& refused);

}  // namespace odh::checkouts
