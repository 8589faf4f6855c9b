#pragma once

#include "hosted/agents.h"
#include "tasks/job.h"

// A variant's OpenCode.
namespace odh::tasks {

/// Takes it through the step "agent" to "running". A conversation that has its prompt does not get
/// it again. `origin` is where browsers reach that OpenCode. Throws Error.
void begin_conversation(Job& job, const hosted::Agents& agents, const std::string& origin);

/// Keeps its record up to date with the conversation and the container, until the job is stopped.
/// Then it throws Error.
[[noreturn]] void follow_conversation(Job& job, const hosted::Agents& agents,
                                      const std::string& origin);

}  // namespace odh::tasks
