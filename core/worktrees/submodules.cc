#include "worktrees/submodules.h"

#include "base/path.h"
#include "checkouts/git_dir.h"
#include "checkouts/host_git.h"
#include "checkouts/settings.h"

namespace odh::worktrees {
namespace {

using environments::Context;

/// A repository with the objects, remote branches, tags and address of `source`.
void clone(const Context& context, const resolve::Repository& source, const Filling& target,
           const std::string& commit) {
  make_folders(target.git_dir + "/refs");
  make_folders(target.git_dir + "/objects");
  const checkouts::Folder folder(target.git_dir);
  folder.write("config", checkouts::format_settings(commit.size() > 40));
  folder.write("HEAD", checkouts::head_text("refs/heads/none"));
  Git git(context, target.git_dir, target.git_dir);
  git.held = target.held;
  git.output({"fetch", "-q", "--update-shallow", "--no-write-fetch-head", "--", source.git_dir,
              commit, "+refs/remotes/*:refs/remotes/*", "+refs/tags/*:refs/tags/*"});
  folder.write("HEAD", checkouts::head_text(commit));
  folder.append("config", checkouts::shared_settings(source.config.settings));
}

void add_submodule(const Context& context, const Filling& outer, const std::string& name,
                   const std::string& commit) {
  const std::string now = join_path(outer.now, name);
  const auto source = checkouts::repository_at(join_path(outer.source, name), context.env);
  if (!source || resolve_path(now).real != now || file_type(now) != FileType::folder) return;
  if (Git(context, source->git_dir, source->common_dir).commit(commit).empty()) {
    context.progress.say("The submodule " + printable(name) +
                         " is left empty, since the main checkout's lacks its commit. Run git "
                         "submodule update --init in the worktree.\n");
    return;
  }
  // Under the name that git submodule knows it by.
  const std::size_t modules = source->git_dir.rfind("/modules/");
  const bool is_at_path = source->git_dir.ends_with("/modules/" + name) ||
                          modules == std::string::npos || name_of(source->git_dir) == ".git";
  const std::string git_dir =
      outer.git_dir + (is_at_path ? "/modules/" + name : source->git_dir.substr(modules));
  const Filling inner{git_dir,          git_dir,   now, join_path(outer.path, name),
                      source->checkout, outer.held};
  clone(context, *source, inner, commit);
  fill(context, inner);
  Git(context, git_dir, git_dir, now).output({"config", "core.worktree", inner.path});
  replace_file(now + "/.git", "gitdir: " + git_dir + "\n", 0644);
}

}  // namespace

Strings clones_in(const std::string& modules) {
  Strings all;
  for (const FolderEntry& entry : list_folder(modules)) {
    if (entry.type != FileType::folder) continue;
    const std::string path = join_path(modules, entry.name);
    const bool is_clone = file_type(path + "/HEAD") == FileType::file;
    if (is_clone) all.push_back(path);
    for (std::string& it : clones_in(is_clone ? path + "/modules" : path))
      all.push_back(std::move(it));
  }
  return all;
}

bool has_own_commits(const Context& context, const std::string& git_dir,
                     const std::string& source) {
  // The work tree that a clone's config names may be gone.
  const auto git_in = [&](const std::string& it) { return Git(context, it, it, it); };
  const std::string commits = git_in(git_dir).output({"rev-list", "--all", "--not", "--remotes"});
  if (commits.empty()) return false;
  return file_type(source) != FileType::folder ||
         git_in(source).output({"cat-file", "--batch-check"}, commits).find(" missing") !=
             std::string::npos;
}

Index index_of(const Git& git) {
  Index index;
  const std::string listed = git.output({"ls-files", "-z", "-s", "-v", "--full-name"});
  for (const std::string_view entry : split(listed, '\0')) {
    const std::size_t tab = entry.find('\t');
    const auto fields = split(entry.substr(0, tab), ' ');
    const std::string path(entry.substr(tab + 1));
    if (const auto name = name_of(path); !name.starts_with(".git") && name != ".keep") {
      for (auto up = parent_of(path); !up.empty() && !index.folders.contains(up);
           up = parent_of(up))
        index.folders.emplace(up);
    }
    if (fields.at(1) == "160000") {
      index.submodules.emplace(path, fields.at(2));
    } else if (fields[0] != "H" && fields[0] != "M") {
      index.unwatched.push_back(path);
    }
  }
  return index;
}

void fill(const Context& context, const Filling& checkout) {
  Git git(context, checkout.git_dir, checkout.common_dir, checkout.now);
  git.held = checkout.held;
  git.output({"read-tree", "-u", "--reset", "--no-recurse-submodules", "HEAD"});
  if (file_type(checkout.now + "/.gitmodules") == FileType::missing) return;
  for (const auto& [name, commit] : index_of(git).submodules)
    add_submodule(context, checkout, name, commit);
}

}  // namespace odh::worktrees
