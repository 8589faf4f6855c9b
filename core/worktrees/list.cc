#include "base/error.h"
#include "checkouts/worktrees.h"
#include "worktrees/repository.h"

namespace odh::worktrees {

std::vector<Worktree> list(const Context& context, const std::string& project) {
  const Repository repository(context, project);
  std::vector<Worktree> all;
  if (repository.main != repository.common_dir) {
    all.push_back(
        {repository.main, checkouts::branch_in(repository.common_dir), repository.project, true});
  }
  for (const Worktree& linked : repository.linked()) all.push_back(linked);
  return all;
}

std::optional<Worktree> find(const Context& context, const std::string& project,
                             const std::string& name) {
  return Repository(context, project).find(name);
}

Json describe(const Context& context, const Worktree& worktree) {
  const std::string id = checkouts::id_of(worktree.folder);
  return Json::Object{{"path", worktree.folder},
                      {"branch", or_null(worktree.branch)},
                      {"main", worktree.is_main},
                      {"missing", worktree.is_missing},
                      {"environment", context.registry().find(id) ? id : Json()}};
}

}  // namespace odh::worktrees
