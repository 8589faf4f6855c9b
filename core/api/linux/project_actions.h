#pragma once

#include "api/linux/environment_actions.h"

// What each route under /api/projects does.
namespace odh::api::actions {

Json list_projects(const Context& context, const Call& call);
Json add_project(const Context& context, const Call& call);
Json remove_project(const Context& context, const Call& call);
Json list_found(const Context& context, const Call& call);
Json show_starter(const Context& context, const Call& call);
Json add_starter(const Context& context, const Call& call);
Json list_worktrees(const Context& context, const Call& call);
Json add_worktree(const Context& context, const Call& call);
Json remove_worktree(const Context& context, const Call& call);

}  // namespace odh::api::actions
