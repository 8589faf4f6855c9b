#include "guard/git_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/path.h"
#include "guard/call.h"
#include "policy/git_config.h"
#include "policy/git_marks.h"
#include "policy/git_settings.h"

namespace odh::guard {
namespace {

FileType type_in(int folder, const std::string& name) {
  return known_type(join_path(path_through(folder), name));
}

/// The host's git would write through a link in its folder.
std::optional<std::string> find_link(int folder) {
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.type == FileType::link) return entry.name;
    if (entry.type != FileType::folder) continue;
    const Fd inner = open_without_links(folder, entry.name, O_RDONLY | O_DIRECTORY);
    if (const auto link = find_link(or_fail(inner.get()))) return join_path(entry.name, *link);
  }
  return std::nullopt;
}

}  // namespace

bool is_repository(const std::string& folder, std::string_view added) {
  return policy::has_git_marks(name_of(folder), [&](std::string_view name) {
    return name == added || known_type(join_path(folder, name)) != FileType::missing;
  });
}

bool is_worktree_entry(std::string_view folder) {
  folder = parent_of(folder);
  return name_of(folder) == "worktrees" && is_repository(std::string(parent_of(folder)));
}

std::string content_of(int folder, const std::string& name) {
  if (type_in(folder, name) != FileType::file) throw Errno{EACCES};
  const Fd file(
      or_fail(::openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)));
  std::string content = read_up_to(file.get(), policy::kMaxGitConfigBytes + 1);
  if (content.size() > policy::kMaxGitConfigBytes) throw Errno{EFBIG};
  return content;
}

void install_copy(int folder, const std::string& name, std::string_view content, mode_t mode) {
  try {
    replace_file(join_path(path_through(folder), name), content, mode & 0664);
  } catch (const SystemError& error) {
    throw Errno{error.code()};
  }
}

std::optional<std::string> unsafe_change(std::string_view path, std::string_view before,
                                         std::string_view after) {
  return name_of(path).starts_with("config")
             ? policy::unsafe_git_change(before, after, parent_of(path))
             : policy::unsafe_script_change(name_of(path), before, after);
}

std::optional<std::string> install_vetted(const Place& to, std::string_view content, mode_t mode) {
  const int folder = to.folder.get();
  const std::string before =
      type_in(folder, to.name) == FileType::missing ? "" : content_of(folder, to.name);
  auto unsafe = unsafe_change(to.path, before, content);
  if (!unsafe) install_copy(folder, to.name, content, mode);
  return unsafe;
}

std::optional<std::string> vet_git_dir(int folder, const std::string& path) {
  const Fd listing = open_without_links(folder, ".", O_RDONLY | O_DIRECTORY);
  if (auto link = find_link(or_fail(listing.get()))) return link;
  for (const char* name : {"rebase-merge", "sequencer"}) {
    if (type_in(folder, name) != FileType::missing) return name;
  }
  if (type_in(folder, "hooks") != FileType::missing) {
    const Fd hooks = open_without_links(folder, "hooks", O_RDONLY | O_DIRECTORY);
    if (!hooks) return "hooks";
    for (const FolderEntry& hook : list_folder(hooks.get())) {
      if (!hook.name.ends_with(".sample")) return "hooks/" + hook.name;
    }
  }
  for (const char* name : {"config", "config.worktree", "commondir"}) {
    const FileType type = type_in(folder, name);
    if (type == FileType::missing) continue;
    if (type != FileType::file) return name;
    const std::string content = content_of(folder, name);
    const bool safe = std::string_view(name) == "commondir"
                          ? content == kCommondir && is_worktree_entry(path)
                          : !policy::unsafe_git_change("", content, path);
    if (!safe) return name;
    install_copy(folder, name, content, 0644);
  }
  return std::nullopt;
}

}  // namespace odh::guard
