#pragma once

#include "environments/agent_program.h"
#include "environments/site.h"
#include "inside/keep_messages.h"

// All that OpenCode gets through a folder of the host's.
namespace odh::environments {

/// Holds its conversations. It lies outside the store, so it outlasts `odh rm`. The container
/// writes it, so the host reads nothing there.
runtimes::Mount provide_agent_folder(const Site& site);
/// Moves that folder into the store, to be removed with it.
void discard_agent_folder(const Site& site);

/// One that is away has it from its making, or not at all.
inside::Offer offer_of(const Site& site, const HostBuild& build);
/// Copies it to where every container sees it, in place of the last build with that loader.
void provide_build(const Context& context, const HostBuild& build);

}  // namespace odh::environments
