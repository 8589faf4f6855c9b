#pragma once

#include "environments/site.h"

// A container says whose it is, so that it outlasts odh's record of it.
namespace odh::environments {

void add_labels(runtimes::Workload& workload, const plans::Plan& plan);

/// A node can label a container as any checkout's, and adopting it would send that checkout there.
/// So this machine keeps its own note of what the user has put on a node, until that is removed.
void note_placement(const Site& site);
bool was_placed(const Site& site);
void forget_placement(const Site& site);

/// Records the container if the site has none. An image can set labels too, so they are not trusted
/// with settings. The caller holds the turn.
void adopt(Site& site, const runtimes::Container& container);

/// Does that for each of these containers that belongs to a checkout of this user's.
/// They are on `node`, or where the config says if that is "". One away needs its placement noted.
void adopt_all(const Context& context, const std::string& node, bool is_away,
               const std::vector<runtimes::Container>& containers);

}  // namespace odh::environments
