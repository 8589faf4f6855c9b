#include "worktrees/repository.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "base/path.h"
#include "checkouts/worktrees.h"
#include "plans/turns.h"
#include "plugin_host/host.h"
#include "policy/git_layout.h"

namespace odh::worktrees {
namespace {

/// A short file name that only `key` gets, and that looks like `text`.
std::string file_name(std::string_view text, const std::string& key) {
  std::string name(text.substr(0, 40));
  std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '-');
  return name + "-" + checkouts::id_of(key).substr(0, 8);
}

}  // namespace

std::string below(const std::string& folder, std::string_view subfolder) {
  return subfolder.empty() ? folder : join_path(folder, subfolder);
}

void move(const std::string& from, const std::string& to) {
  check(::rename(from.c_str(), to.c_str()), "cannot rename " + printable(from));
}

void erase(const std::string& path) {
  std::error_code refused;
  std::filesystem::remove_all(path, refused);
  if (refused) throw SystemError("cannot remove " + printable(path), refused.value());
}

Fd hold(const std::string& folder) {
  Fd held(check(::open(folder.c_str(), O_RDONLY | O_CLOEXEC), "cannot open " + printable(folder)));
  check(::flock(held.get(), LOCK_EX), "cannot lock " + printable(folder));
  return held;
}

Repository::Repository(const Context& given, const std::string& folder) : context(given) {
  const checkouts::Checkout here = checkouts::checkout_at(folder, given.env);
  const auto repository = checkouts::repository_at(here.root, given.env);
  if (!repository && !policy::is_git_dir(here.folder)) {
    throw UsageError(printable(here.folder) +
                     " is in no git repository, so it can have no worktrees. Run git init there.");
  }
  project = repository ? here.project : here.folder;
  common_dir = repository ? repository->common_dir : here.folder;
  git_dir_ = repository ? repository->git_dir : here.folder;
  subfolder = repository ? relative_to(here.folder, here.root) : "";
  main = project.substr(0, project.size() - subfolder.size() - (subfolder.empty() ? 0 : 1));
  // Not within odh's own folder, which no sandbox or container may write.
  home_ = join_path(resolve_path(given.locations.data_dir + "-worktrees").real,
                    file_name(name_of(main), common_dir));
  for (const std::string& editable : {main, here.root, home_})
    context.env = plugin_host::without_path_entries_in(context.env, editable);
}

std::vector<Linked> Repository::linked() const {
  std::vector<Linked> all;
  for (auto& [git_dir, path] : checkouts::linked_to(common_dir)) {
    const bool is_ours = parent_of(parent_of(path)) == home_;
    if (const std::string_view above = parent_of(path); is_ours && above.ends_with(kUnfinished))
      path = join_path(above.substr(0, above.size() - kUnfinished.size()), name_of(path));
    // A container that has the slot can put a link to another worktree in its own's place.
    if (!is_ours) path = resolve_path(path).real;
    const bool is_missing = file_type(path) != FileType::folder;
    // Whoever can write the repository's list must not get another folder removed.
    const auto named = checkouts::repository_at(path, context.env);
    const bool is_genuine = named && named->git_dir == git_dir;
    if (!is_ours && !is_genuine && file_type(path) != FileType::missing) continue;
    all.push_back({{path, checkouts::branch_in(git_dir), below(path, subfolder), false, is_missing},
                   git_dir});
  }
  std::ranges::sort(all, {}, &Worktree::path);
  return all;
}

std::optional<Linked> Repository::find(const std::string& name) const {
  std::string path = is_absolute(name) ? absolute_path(name, "/") : slot_for(name).path;
  if (!is_within(path, home_)) path = resolve_path(name).real;
  std::optional<Linked> found;
  for (Linked& it : linked()) {
    if (name.empty() || (it.branch != name && it.path != path && it.folder != path)) continue;
    if (found) {
      throw Error(printable(name) + " could mean " + printable(found->path) + " or " +
                  printable(it.path) + ". Name the worktree by its path.");
    }
    found = std::move(it);
  }
  return found;
}

Slot Repository::slot_for(const std::string& name) const {
  const bool is_path = parent_of(parent_of(name)) == home_ && name_of(name) == name_of(main) &&
                       absolute_path(name, "/") == name;
  const std::string folder =
      is_path ? std::string(parent_of(name)) : join_path(home_, file_name(name, name));
  return {folder, join_path(folder, name_of(main))};
}

std::optional<Slot> Repository::slot_of(const Worktree& worktree) const {
  const std::string folder(parent_of(worktree.path));
  return parent_of(folder) == home_ ? std::optional(Slot{folder, worktree.path}) : std::nullopt;
}

std::vector<environments::Record> Repository::environments_in(const std::string& path) const {
  std::vector<environments::Record> records = context.registry().all();
  std::erase_if(records, [&](const auto& record) { return !is_within(record.folder, path); });
  return records;
}

LockFile Repository::turn_of(const std::string& path) const {
  return plans::take_turn(context.locations, {"worktree", common_dir, path}, "changing worktrees",
                          context.progress);
}

}  // namespace odh::worktrees
