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

std::vector<Checkout> checkouts_of(const std::string& project, const Environment& env) {
  if (file_type(project) != FileType::folder) return {};
  const Checkout main = checkout_at(project, env);
  const auto repository = repository_at(main.root, env);
  // A bare repository is its own project.
  const std::string listed = (repository ? repository->common_dir : project) + "/worktrees";
  std::vector<FolderEntry> entries = list_folder(listed);
  entries.resize(std::min(entries.size(), kMostWorktrees));
  std::ranges::sort(entries, {}, &FolderEntry::name);

  std::vector<Checkout> all = {main};
  for (const FolderEntry& entry : entries) {
    const std::string git_dir = join_path(listed, entry.name);
    const std::string dot_git = first_line(git_dir + "/gitdir");
    if (dot_git.empty()) continue;
    const std::string folder =
        join_path(parent_of(absolute_path(dot_git, git_dir)), relative_to(main.folder, main.root));
    if (resolve_path(folder).type != FileType::folder) continue;
    Checkout linked = checkout_at(folder, env);
    if (linked.project == project && std::ranges::count(all, linked.id, &Checkout::id) == 0)
      all.push_back(std::move(linked));
  }
  return all;
}

std::string branch_of(const Checkout& checkout, const Environment& env) {
  constexpr std::string_view kBranch = "ref: refs/heads/";
  const auto repository = repository_at(checkout.root, env);
  const std::string head = repository ? first_line(repository->git_dir + "/HEAD") : "";
  // With a reftable the file is only a placeholder.
  const bool names_one = head.starts_with(kBranch) && !head.ends_with("/.invalid");
  return names_one ? printable(head.substr(kBranch.size())) : "";
}

}  // namespace odh::checkouts
