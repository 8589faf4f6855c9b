#pragma once

#include "tasks/job.h"

// A variant's worktree and environment. Each function may be repeated after a kill, and throws
// Error.
namespace odh::tasks {

/// Makes the worktree and records its environment, unless they exist.
void provide_worktree(Job& job);

/// Takes back the question of its start, unless another start waits for that too.
void withdraw_question(const environments::Context& context, const Variant& variant);

/// Carries out `must_stop`, once the start under way has ended. False if that is still to do; the
/// variant then says why.
bool stop_variant(const environments::Context& context, std::int64_t task, std::int64_t number);

/// Removes the worktree with its environment and branch. If that would lose work, and is not
/// forced, the variant says so instead.
void remove_variant(const environments::Context& context, const Task& task, std::int64_t number,
                    bool force);

}  // namespace odh::tasks
