#include "worktrees/remove.h"

#include <algorithm>
#include <list>

#include "base/path.h"
#include "checkouts/git_dir.h"
#include "checkouts/worktrees.h"
#include "environments/stop.h"
#include "environments/work.h"
#include "worktrees/unsaved.h"

namespace odh::worktrees {
namespace {

using environments::Site;

Target target_named(const Repository& repository, const std::string& name) {
  Target target{.worktree = repository.find(name)};
  target.slot = target.worktree ? repository.slot_of(*target.worktree) : repository.slot_for(name);
  target.path = target.worktree ? target.worktree->path : target.slot->path;
  if (target.slot) target.own_branch = read_file(target.slot->mark(), 1 << 12).value_or("");
  target.kept = {"refs/odh/" + checkouts::id_of(below(target.path, repository.subfolder)) + "/"};
  for (const environments::Record& record : repository.environments_in(target.path))
    target.kept.push_back("refs/odh/" + record.id + "/");
  return target;
}

std::list<Site> sites_in(const Repository& repository, const Target& target) {
  std::list<Site> sites;
  for (const environments::Record& record : repository.environments_in(target.path))
    sites.emplace_back(repository.context, record);
  return sites;
}

bool has_remains(const Slot& slot) {
  return std::ranges::any_of(
      Strings{slot.folder, slot.unfinished(), slot.discarded(), slot.mark()},
      [](const std::string& path) { return file_type(path) != FileType::missing; });
}

std::string work_in(const Repository& repository, const Target& target, std::list<Site>& sites) {
  // First, since it brings commits home.
  Strings sentences;
  for (Site& site : sites) {
    if (std::string it = unsaved_work(site); !it.empty()) sentences.push_back(std::move(it));
  }
  Strings all = uncommitted_in(repository, target);
  for (std::string& it : unmerged_in(repository, target)) all.push_back(std::move(it));
  // git locks one while it makes it. The user locks one whose disk comes and goes.
  if (target.worktree && file_type(target.worktree->git_dir + "/locked") != FileType::missing &&
      !(target.slot && target.worktree->is_missing)) {
    all.emplace_back("a lock from git worktree lock");
  }
  if (!all.empty()) sentences.push_back("The worktree has " + join(all, "; ") + ".");
  return join(sentences, " ");
}

void refuse_for(const std::string& work) {
  if (work.empty()) return;
  throw Error("nothing was removed. " + work +
              " Commit and merge what you want to keep, or remove it with --force.");
}

/// Takes the worktree off git's list, with the branch that odh made unless another has that now.
void strike_off(const Repository& repository, const Target& target) {
  const std::string& common = repository.common_dir;
  for (const auto& [git_dir, path] : checkouts::linked_to(common)) {
    if (path == target.path || (target.worktree && git_dir == target.worktree->git_dir) ||
        (target.slot && parent_of(path) == target.slot->unfinished())) {
      erase(git_dir);
    }
  }
  const checkouts::GitDir dir(common, common, false, false);
  for (const auto& [name, id] : dir.refs()) {
    if (target.keeps(name)) dir.update(name, id, "");
  }
  if (!target.slot) return;
  const std::string ref = std::string(checkouts::kBranches) + target.own_branch;
  const std::string tip = checkouts::value_of(dir.refs(), ref);
  if (!tip.empty() && dir.head() != ref && !dir.branches_in_use().contains(ref)) {
    repository.git().output({"branch", "-q", "-D", "--", target.own_branch});
    repository.context.progress.say("Deleted the branch " + printable(target.own_branch) +
                                    ", which was at " + tip.substr(0, 12) + ".\n");
  }
  erase(target.slot->mark());
}

void erase_unfinished(const Slot& slot) {
  if (file_type(slot.unfinished()) == FileType::missing) return;
  const Fd held = hold(slot.unfinished());
  erase(slot.unfinished());
}

void erase_files(const std::list<Site>& sites, const std::string& folder) {
  const auto has_run = [](const Site& site) { return site.record.made.has_value(); };
  const auto site = std::ranges::find_if(sites, has_run);
  site == sites.end() ? erase(folder) : environments::remove_folder(*site, folder);
}

}  // namespace

void take_back(const Repository& repository, const Slot& slot) try {
  Repository uncancelled = repository;
  uncancelled.context.progress = {};
  erase_unfinished(slot);
  const LockFile turn = uncancelled.turn();
  strike_off(uncancelled, {slot.path, {}, slot, read_file(slot.mark(), 1 << 12).value_or("")});
} catch (const Error& error) {
  repository.context.progress.say(std::string("A part of the worktree is left: ") + error.what() +
                                  "\n");
}

std::string unsaved(const Context& context, const std::string& project, const std::string& name) {
  const Repository repository(context, project);
  const Target target = target_named(repository, name);
  std::list<Site> sites = sites_in(repository, target);
  return work_in(repository, target, sites);
}

bool remove(const Context& context, const std::string& project, const std::string& name,
            bool force) {
  const Repository repository(context, project);
  const LockFile own_turn = repository.turn_of(target_named(repository, name).path);
  const Target target = target_named(repository, name);
  std::list<Site> sites = sites_in(repository, target);
  for (Site& site : sites) site.take_turn();
  if (!target.worktree && !has_remains(target.slot.value()) && sites.empty()) return false;

  if (!force) {
    // Once, so that a refusal stops nothing, and again when no container can add to it.
    refuse_for(work_in(repository, target, sites));
    for (Site& site : sites) environments::stop(site);
    if (!sites.empty()) refuse_for(work_in(repository, target, sites));
  }
  for (Site& site : sites) environments::remove(site, force, true);
  if (target.slot) {
    erase_unfinished(*target.slot);
    erase_files(sites, target.slot->discarded());
  }
  {
    const LockFile turn = repository.turn();
    // The branch that had its commits may have been removed meanwhile.
    if (!force && !unmerged_in(repository, target).empty()) {
      throw Error(
          "the worktree stays, since no other branch has its commits any more. Merge them, or "
          "remove it with --force.");
    }
    if (target.slot && file_type(target.slot->folder) != FileType::missing)
      move(target.slot->folder, target.slot->discarded());
    if (target.slot) strike_off(repository, target);
  }
  erase_files(sites, target.slot ? target.slot->discarded() : target.path);
  if (!target.slot) strike_off(repository, target);
  return true;
}

}  // namespace odh::worktrees
