#include "worktrees/unsaved.h"

#include <algorithm>

#include "base/path.h"
#include "checkouts/git_dir.h"
#include "resolve/defaults.h"
#include "worktrees/submodules.h"

namespace odh::worktrees {
namespace {

/// A worktree, or a submodule in one.
struct Tree {
  std::string git_dir, common_dir, path;
  std::string source;  ///< Its counterpart in the main checkout.
  std::string prefix;  ///< What its files' names are shown with.
};

struct Findings {
  Strings changed, ignored, other;
  Strings searched;  ///< Git directories.
};

/// Whether an ignored file is what a build or a package manager makes again.
bool is_made_again(std::string_view path, const Index& index) {
  static const Strings folders = {
      "build",       "dist",   "target",        "obj",         "coverage", "__pycache__",
      "venv",        ".cache", ".pytest_cache", ".mypy_cache", ".next",    ".nuxt",
      ".svelte-kit", ".turbo", ".ruff_cache",   ".pnpm-store", ".gradle",  ".DS_Store"};
  const auto is_output = [](std::string_view name) {
    return contains(folders, name) || contains(resolve::defaults().dependency_folders, name) ||
           name.ends_with(".pyc") || name.ends_with(".o") || name.ends_with(".egg-info");
  };
  if (path.ends_with('/')) path.remove_suffix(1);
  // Many projects keep sources in a folder of such a name.
  for (; !path.empty() && !index.folders.contains(path); path = parent_of(path)) {
    if (is_output(name_of(path))) return true;
  }
  return false;
}

bool is_copy(const Tree& tree, const std::string& name) {
  constexpr std::size_t kLargest = 1 << 20;
  const std::string path = join_path(tree.path, name);
  if (file_type(path) == FileType::link) return true;
  const std::string content = resolve::read_untrusted(path, kLargest);
  return !content.empty() &&
         content == resolve::read_untrusted(join_path(tree.source, name), kLargest);
}

std::string commits_only_in(std::string_view submodule) {
  return "commits that only its submodule " + printable(submodule) + " has";
}

void search(const Context& context, const Tree& tree, Findings& found) {
  Git git(context, tree.git_dir, tree.common_dir, tree.path);
  git.limit_ms = 120'000;
  found.searched.push_back(tree.git_dir);
  const Index index = index_of(git);
  // git would look into a submodule by running there, with whatever config it finds.
  const std::string status =
      git.output({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal",
                  "--ignored=matching", "--ignore-submodules=dirty"});
  for (const std::string_view entry : split(status, '\0')) {
    const std::string name(entry.substr(3));
    if (!entry.starts_with("!!")) {
      found.changed.push_back(tree.prefix + name);
    } else if (!is_made_again(name, index) && !is_copy(tree, name)) {
      found.ignored.push_back(tree.prefix + name);
    }
  }
  const checkouts::GitDir own(tree.git_dir, tree.common_dir, false, false);
  if (!own.operation().empty()) found.other.push_back(own.operation() + " in progress");
  if (!tree.prefix.empty()) {
    const auto source = checkouts::repository_at(tree.source, context.env);
    if (has_own_commits(context, tree.git_dir, source ? source->git_dir : ""))
      found.other.push_back(commits_only_in(tree.prefix));
  }

  for (const std::string& name : index.unwatched) {
    if (file_type(join_path(tree.path, name)) != FileType::missing && !is_copy(tree, name))
      found.changed.push_back(tree.prefix + name);
  }
  for (const auto& [name, commit] : index.submodules) {
    const std::string path = join_path(tree.path, name);
    if (resolve_path(path).real != path || list_folder(path).empty()) continue;
    const auto inner = checkouts::repository_at(path, context.env);
    if (inner && is_within(inner->git_dir, tree.git_dir + "/modules")) {
      search(context,
             {inner->git_dir, inner->common_dir, path, join_path(tree.source, name),
              tree.prefix + name + "/"},
             found);
    } else {
      found.changed.push_back(tree.prefix + name + "/");
    }
  }
}

void mention(Strings& all, const std::string& what, const Strings& names) {
  constexpr std::size_t kMostNames = 5;
  if (!names.empty()) all.push_back(what + " (" + printable(name_some(names, kMostNames)) + ")");
}

}  // namespace

bool Target::keeps(const std::string& ref) const {
  return std::ranges::any_of(kept, [&](const std::string& prefix) {
    return ref.starts_with(prefix) && !ref.starts_with(prefix + "lent/");
  });
}

Strings uncommitted_in(const Repository& repository, const Target& target) {
  Findings found;
  if (target.worktree && !target.worktree->is_missing) {
    search(repository.context,
           {target.worktree->git_dir, repository.common_dir, target.path, repository.main}, found);
  }
  // A submodule's clone outlasts git submodule deinit, git rm and a change of branch.
  const std::string modules = target.worktree ? target.worktree->git_dir + "/modules" : "";
  for (const std::string& clone : clones_in(modules)) {
    const std::string name(relative_to(clone, modules));
    if (!contains(found.searched, clone) &&
        has_own_commits(repository.context, clone, repository.common_dir + "/modules/" + name)) {
      found.other.push_back(commits_only_in(name));
    }
  }
  Strings beside, all;
  for (const FolderEntry& entry : list_folder(target.slot ? target.slot->folder : "")) {
    if (!target.worktree || entry.name != name_of(target.path)) beside.push_back(entry.name);
  }
  mention(all, "uncommitted changes", found.changed);
  mention(all, "ignored files", found.ignored);
  mention(all, "files beside it", beside);
  all.insert(all.end(), found.other.begin(), found.other.end());
  return all;
}

Strings unmerged_in(const Repository& repository, const Target& target) {
  const std::string& common = repository.common_dir;
  const checkouts::GitDir dir(target.worktree ? target.worktree->git_dir : common, common, false,
                              false);
  const std::string head = target.worktree ? dir.head() : "";
  checkouts::Refs own;
  std::string others;
  if (checkouts::is_object_id(head)) own["its detached HEAD"] = head;
  for (const auto& [name, id] : dir.refs()) {
    if (name == head || name == std::string(checkouts::kBranches) + target.own_branch ||
        target.keeps(name)) {
      own[name] = id;
    } else if (checkouts::is_lent(name)) {
      others += "^" + id + "\n";
    }
  }
  Strings unmerged, all;
  const Git git = repository.git();
  for (const auto& [name, id] : own) {
    if (!git.output({"rev-list", "-n1", "--stdin"}, id + "\n" + others).empty())
      unmerged.push_back(checkouts::short_name(name));
  }
  mention(all, "commits that are not merged", unmerged);
  return all;
}

}  // namespace odh::worktrees
