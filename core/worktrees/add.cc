#include <filesystem>

#include "base/path.h"
#include "checkouts/git_dir.h"
#include "checkouts/worktrees.h"
#include "environments/projects.h"
#include "worktrees/remove.h"
#include "worktrees/repository.h"
#include "worktrees/submodules.h"

namespace odh::worktrees {
namespace {

using checkouts::kBranches;
using checkouts::Refs;

void require_branch_name(const std::string& branch) {
  if (checkouts::is_ref_name(std::string(kBranches) + branch) && !branch.starts_with('-') &&
      branch != "HEAD" && branch != "@" && printable(branch) == branch) {
    return;
  }
  throw UsageError("\"" + printable(branch) +
                   "\" cannot be a branch's name. Use letters, digits, - and /, as in fix/login.");
}

std::string commit_named(const Repository& repository, const std::string& ref) {
  std::string commit = repository.git().commit(ref.empty() ? "HEAD" : ref);
  if (!commit.empty()) return commit;
  if (ref.empty()) throw UsageError("the repository has no commit to start from. Make one first.");
  throw UsageError("\"" + printable(ref) + "\" names no commit. Check it, or run git fetch.");
}

/// The remote branch of this name, or "".
std::string remote_branch(const Refs& refs, const std::string& branch) {
  Strings found;
  for (const auto& [name, id] : refs) {
    const std::size_t slash = name.find('/', checkouts::kRemotes.size());
    if (name.starts_with(checkouts::kRemotes) && name.substr(slash + 1) == branch)
      found.push_back(name);
  }
  if (found.size() < 2) return join(found, "");
  if (const std::string usual = "refs/remotes/origin/" + branch; contains(found, usual))
    return usual;
  throw UsageError("several remotes have " + branch + ". Choose one, as with --from " +
                   printable(checkouts::short_name(found.front())) + ".");
}

/// The arguments of git branch that make it; none if it exists.
Strings making_of(const Repository& repository, const std::string& branch, const std::string& base,
                  bool is_own) {
  const std::string& common = repository.common_dir;
  if (file_type(common + "/reftable") != FileType::missing) {
    throw Error(
        "odh cannot read refs that are stored as a reftable. Run git refs migrate "
        "--ref-format=files.");
  }
  const Refs refs = checkouts::GitDir(common, common, false, false).refs();
  if (refs.contains(std::string(kBranches) + branch)) {
    if (base.empty() || is_own) return {};
    throw UsageError("the branch " + branch + " exists already. Leave out where it is to start " +
                     "from, or choose another name.");
  }
  const std::string remote = base.empty() ? remote_branch(refs, branch) : "";
  if (!remote.empty()) return {"branch", "--track", "--", branch, remote};
  if (checkouts::is_misleading(std::string(kBranches) + branch, refs)) {
    throw UsageError(branch + " could be taken for a tag, a remote's branch or a commit. Choose " +
                     "another name. For a remote's branch, leave out the remote.");
  }
  return {"branch", "--no-track", "--", branch, commit_named(repository, base)};
}

/// Registers an empty worktree that is in `now` and names `slot` as its place. Returns its git
/// directory.
std::string enrol(const Repository& repository, const Slot& slot, const std::string& now,
                  const std::string& branch, const Strings& making, int held) {
  const LockFile turn = repository.turn();
  for (const auto& [git_dir, path] : checkouts::linked_to(repository.common_dir)) {
    if (path == slot.path || path == now) erase(git_dir);
  }
  Git git = repository.git();
  git.held = held;
  if (!making.empty()) {
    replace_file(slot.mark(), branch);
    git.output(making);
  }
  git.output({"worktree", "add", "-q", "--no-checkout", "--", now, branch});
  const std::string git_dir = resolve::open_repository(now, "").value().git_dir;
  replace_file(git_dir + "/gitdir", slot.path + "/.git\n", 0644);
  return git_dir;
}

/// It is filled beside its place, so that what a kill leaves can hold nobody's work.
void make(const Repository& repository, const Slot& slot, const std::string& branch,
          const std::string& base, bool was_known) {
  if (file_type(slot.path) != FileType::missing || !list_folder(slot.folder).empty()) {
    throw Error(printable(slot.folder) + " is in the way, and is no worktree of this repository. " +
                "Move it away.");
  }
  const bool is_resumed = was_known || file_type(slot.unfinished()) != FileType::missing;
  if (!is_resumed) erase(slot.mark());
  const auto plan = [&] {
    return making_of(repository, branch, base, file_type(slot.mark()) == FileType::file);
  };
  Strings making = plan();
  make_folders(slot.unfinished());
  const Fd held = hold(slot.unfinished());
  if (is_resumed) making = plan();
  const std::string now = join_path(slot.unfinished(), name_of(slot.path));
  erase(now);
  const std::string git_dir = enrol(repository, slot, now, branch, making, held.get());
  fill(repository.context,
       {git_dir, repository.common_dir, now, slot.path, repository.main, held.get()});
  // A config may mount it, for a container's user who is not the host's.
  std::filesystem::permissions(slot.unfinished(), std::filesystem::status(now).permissions());
  move(slot.unfinished(), slot.folder);
}

}  // namespace

std::string commit_of(const Context& context, const std::string& project, const std::string& ref) {
  return commit_named(Repository(context, project), ref);
}

Worktree add(const Context& context, const std::string& project, const std::string& branch,
             const std::string& base) {
  require_branch_name(branch);
  const Repository repository(context, project);
  if (repository.main != repository.common_dir &&
      checkouts::branch_in(repository.common_dir) == branch) {
    throw Error(branch + " is checked out in the main checkout, " + printable(repository.main) +
                ". Use that, or name a new branch.");
  }
  const Slot slot = repository.slot_for(branch);
  const LockFile turn = repository.turn_of(slot.path);
  const std::optional<Linked> known = repository.find(branch);
  if (known && !known->is_missing && known->branch != branch) {
    throw Error("the worktree that was made for " + branch + ", " + printable(known->path) +
                ", has left that branch. Switch it back, or remove it.");
  }
  if (known && known->is_missing && known->path != slot.path) {
    throw Error(branch + " is checked out in " + printable(known->path) + ", which is not there. " +
                "Run git worktree repair where it is now, or git worktree prune if it is gone.");
  }
  if (known && !known->is_missing) {
    context.registry().add_project(repository.project);
    context.progress.say(branch + " has a worktree already.\n");
    return *known;
  }
  try {
    make(repository, slot, branch, base, known.has_value());
  } catch (const UsageError&) {
    throw;
  } catch (const Error&) {
    if (!known && file_type(slot.unfinished()) != FileType::missing) take_back(repository, slot);
    throw;
  }
  context.registry().add_project(repository.project);
  const std::string folder = below(slot.path, repository.subfolder);
  if (!environments::has_devcontainer(folder) &&
      environments::has_devcontainer(repository.project)) {
    context.progress.say(
        "The branch has no devcontainer config. Commit the main checkout's, and "
        "merge it in.\n");
  }
  return {slot.path, branch, folder};
}

}  // namespace odh::worktrees
