#include "checkouts/worktrees.h"

#include <algorithm>

#include "base/files.h"
#include "base/path.h"

namespace odh::checkouts {
namespace {

constexpr std::size_t kMostWorktrees = 1000;

std::string first_line(const std::string& path) {
  constexpr std::size_t kLongest = 8192;
  const std::string text = resolve::read_untrusted(path, kLongest);
  return std::string(trim(text.substr(0, text.find_first_of(std::string_view("\n\0", 2)))));
}

}  // namespace

std::vector<WorktreeEntry> linked_to(const std::string& common_dir) {
  const std::string listed = common_dir + "/worktrees";
  std::vector<FolderEntry> entries = list_folder(listed);
  entries.resize(std::min(entries.size(), kMostWorktrees));
  std::ranges::sort(entries, {}, &FolderEntry::name);
  std::vector<WorktreeEntry> all;
  for (const FolderEntry& entry : entries) {
    const std::string git_dir = join_path(listed, entry.name);
    const std::string dot_git = first_line(git_dir + "/gitdir");
    if (dot_git.empty()) continue;
    const std::string top(parent_of(absolute_path(dot_git, git_dir)));
    all.push_back(
        {git_dir, join_path(resolve_path(std::string(parent_of(top))).real, name_of(top))});
  }
  return all;
}

std::vector<Checkout> checkouts_of(const std::string& project, const Environment& env) {
  if (file_type(project) != FileType::folder) return {};
  const Checkout main = checkout_at(project, env);
  const auto repository = repository_at(main.root, env);
  std::vector<Checkout> all = {main};
  // A bare repository is its own project.
  for (const WorktreeEntry& entry : linked_to(repository ? repository->common_dir : project)) {
    const std::string folder = join_path(entry.path, relative_to(main.folder, main.root));
    if (resolve_path(folder).type != FileType::folder) continue;
    Checkout linked = checkout_at(folder, env);
    if (linked.project == project && std::ranges::count(all, linked.id, &Checkout::id) == 0)
      all.push_back(std::move(linked));
  }
  return all;
}

std::string branch_in(const std::string& git_dir) {
  constexpr std::string_view kBranch = "ref: refs/heads/";
  const std::string head = first_line(git_dir + "/HEAD");
  // With a reftable the file is only a placeholder.
  const bool names_one = head.starts_with(kBranch) && !head.ends_with("/.invalid");
  return names_one ? head.substr(kBranch.size()) : "";
}

std::string branch_of(const Checkout& checkout, const Environment& env) {
  const auto repository = repository_at(checkout.root, env);
  return repository ? printable(branch_in(repository->git_dir)) : "";
}

}  // namespace odh::checkouts
