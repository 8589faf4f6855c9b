#pragma once

#include "environments/shell.h"

// Starting an environment's OpenCode. From then on a process in the container keeps it running.
namespace odh::environments {

/// Notes whether the start that is under way is to end with an agent.
void plan_agent(const Site& site, bool wanted);
bool is_agent_wanted(const Site& site);
/// Notes that one will be launched after a start without it, so that a node must get it even so.
void expect_agent(const Site& site);
bool is_agent_expected(const Site& site);
/// Whether it has been launched, and no start has begun since.
bool is_agent_due(const Site& site);

/// Starts it with the caller's provider keys. One that runs stays, unless `restart`. Says what the
/// user should know, such as that there is no OpenCode. Throws Error.
void launch_agent(const Site& site, Shell& shell, bool restart);

/// For a container that is about to be made away: the mount of this machine's OpenCode, if it will
/// want that. `shell` leads to another container of the same image.
std::optional<runtimes::Mount> agent_to_bring(const Site& site, Shell& shell);

}  // namespace odh::environments
