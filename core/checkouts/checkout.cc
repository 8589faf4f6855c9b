#include "checkouts/checkout.h"

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "resolve/digest.h"
#include "resolve/workspace.h"

namespace odh::checkouts {
namespace {

std::string rebased(const std::string& path, const std::string& from, const std::string& to) {
  return path == from ? to : join_path(to, relative_to(path, from));
}

/// The main checkout of a linked worktree, or the repository itself if it is bare.
std::string main_checkout(const resolve::Repository& repository, const Environment& env) {
  const std::string& common = repository.common_dir;
  if (name_of(common) == ".git") return std::string(parent_of(common));
  for (const std::string& path : repository.config.paths("core", "worktree", env.home())) {
    const auto main = repository_at(resolve_path(anchored(path, common)).real, env);
    if (main && main->git_dir == common) return main->checkout;
  }
  return common;
}

std::string project_of(const std::string& root, const Environment& env) {
  const auto repository = repository_at(root, env);
  if (!repository) return root;
  if (repository->git_dir != repository->common_dir) return main_checkout(*repository, env);
  // Each worktree has its own clone of a submodule.
  const std::string above = resolve::find_workspace("", std::string(parent_of(root)), env);
  const auto outer = repository_at(above, env);
  if (!outer || !is_within(repository->git_dir, outer->git_dir + "/modules")) return root;
  return rebased(root, above, project_of(above, env));
}

}  // namespace

bool is_genuine(const resolve::Repository& repository) {
  return repository.vouched_for || (repository.git_dir == join_path(repository.checkout, ".git") &&
                                    repository.common_dir == repository.git_dir);
}

std::optional<resolve::Repository> repository_at(const std::string& root,
                                                 const Environment& env) try {
  auto repository = resolve::open_repository(root, env.home());
  return repository && is_genuine(*repository) ? repository : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

std::string id_of(const std::string& path) {
  return to_hex(resolve::sha256(path)).substr(0, 12);
}

Checkout checkout_at(const std::string& folder, const Environment& env) {
  const ResolvedPath found = resolve_path(folder);
  if (found.type != FileType::folder) {
    throw Error(printable(folder) + " is not a folder. Name the folder of a project.");
  }
  const std::string root = resolve::find_workspace("", found.real, env);
  return {found.real, root, rebased(found.real, root, project_of(root, env)), id_of(found.real)};
}

}  // namespace odh::checkouts
