#include "guard/git_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/path.h"
#include "guard/call.h"
#include "policy/git_config.h"
#include "policy/git_settings.h"

namespace odh::guard {
namespace {

FileType type_in(int folder, const std::string& name) {
  return file_type(join_path(path_through(folder), name));
}

/// A regular file's content. Anything else, or too much of it, fails the call.
std::string content_of(int folder, const std::string& name) {
  if (type_in(folder, name) != FileType::file) throw Errno{EACCES};
  const Fd file(
      or_fail(::openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)));
  std::string content = read_up_to(file.get(), policy::kMaxGitConfigBytes + 1);
  if (content.size() > policy::kMaxGitConfigBytes) throw Errno{EFBIG};
  return content;
}

}  // namespace

bool is_worktree_entry(std::string_view folder) {
  return parent_of(folder).ends_with("/.git/worktrees");
}

void install_copy(int folder, const std::string& name, std::string_view content, mode_t mode) {
  try {
    replace_file(join_path(path_through(folder), name), content, mode & 0664);
  } catch (const SystemError& error) {
    throw Errno{error.code()};
  }
}

std::optional<std::string> install_config(const Place& from, const Place& to) {
  const std::string before = to.exists() ? content_of(to.folder.get(), to.name) : "";
  const std::string after = content_of(from.folder.get(), from.name);
  if (auto setting = policy::unsafe_git_change(before, after, parent_of(to.path))) return setting;
  install_copy(to.folder.get(), to.name, after, from.info.st_mode);
  ::unlinkat(from.folder.get(), from.name.c_str(), 0);
  return std::nullopt;
}

std::optional<std::string> vet_git_dir(int folder, const std::string& path) {
  // Without the right to search the folder, everything in it would look missing.
  or_fail(::faccessat(folder, ".", X_OK, 0));
  if (type_in(folder, "hooks") != FileType::missing) {
    const Fd hooks = open_without_links(folder, "hooks", O_RDONLY | O_DIRECTORY);
    if (!hooks) return "hooks";
    for (const FolderEntry& hook : list_folder(hooks.get())) {
      if (!hook.name.ends_with(".sample")) return "hooks/" + hook.name;
    }
  }
  for (const std::string name : {"config", "config.worktree", "commondir"}) {
    const FileType type = type_in(folder, name);
    if (type == FileType::missing) continue;
    if (type != FileType::file) return name;
    const std::string content = content_of(folder, name);
    const bool safe = name == "commondir" ? content == kCommondir && is_worktree_entry(path)
                                          : !policy::unsafe_git_change("", content, path);
    if (!safe) return name;
    install_copy(folder, name, content, 0644);
  }
  return std::nullopt;
}

}  // namespace odh::guard
