#include "guard/covers.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <set>

#include "base/error.h"
#include "base/path.h"
#include "guard/capabilities.h"
#include "guard/lookup.h"

namespace odh::guard {
namespace {

using protocol::kGuardFolder;

void make_read_only(int mount, const std::string& what) {
  mount_attr attributes{.attr_set = MOUNT_ATTR_RDONLY};
  check(::mount_setattr(mount, "", AT_EMPTY_PATH | AT_RECURSIVE, &attributes, sizeof attributes),
        "cannot protect " + what);
}

bool is_read_only(const char* path) {
  struct statvfs mount{};
  return ::statvfs(path, &mount) == 0 && (mount.f_flag & ST_RDONLY) != 0;
}

/// bubblewrap binds the host's device files writable, so root could change their modes.
void protect_devices() {
  if (::geteuid() != 0 || is_read_only("/dev/null")) return;
  for (const FolderEntry& entry : list_folder("/dev")) {
    const Fd device = open_without_links(AT_FDCWD, "/dev/" + entry.name, O_PATH);
    if (entry.type == FileType::other) make_read_only(device.get(), "/dev/" + entry.name);
  }
}

void make_blank_file(const std::string& path, const protocol::Cover& like) {
  const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0));
  const timespec times[] = {{}, {like.modified_s, like.modified_ns}};
  if (!file || (like.tracked &&
                (::ftruncate(file.get(), like.size) < 0 || ::futimens(file.get(), times) < 0 ||
                 ::fchmod(file.get(), like.executable ? S_IXUSR : 0) < 0))) {
    throw_errno("cannot make a cover");
  }
}

}  // namespace

Covers::Covers(std::vector<protocol::Cover> covers, bool can_mount) : can_mount_(can_mount) {
  if (!can_mount) return;
  for (protocol::Cover& cover : covers) covers_.emplace(cover.path, std::move(cover));
  const MountRight right;
  protect_devices();
  for (const auto& [path, cover] : covers_) {
    if (!cover.by_backend) place(cover);
  }
}

void Covers::make_blanks() {
  check(::mount("odh", kGuardFolder, "tmpfs", MS_NOSUID | MS_NODEV | MS_NOEXEC, "mode=0700"),
        "cannot mount the folder of covers");
  make_blank_file(join_path(kGuardFolder, "file"), {});
  // Not even searchable: git would take a file that is missing from it for deleted.
  check(::mkdir(join_path(kGuardFolder, "folder").c_str(), 0), "cannot make a cover");
  for (const auto& [path, cover] : covers_) {
    if (!cover.tracked) continue;
    const std::string blank = join_path(kGuardFolder, std::to_string(mimics_.size()));
    make_blank_file(mimics_[path] = blank, cover);
  }
  make_read_only(Fd(::open(kGuardFolder, O_PATH | O_CLOEXEC)).get(), kGuardFolder);
  has_blanks_ = true;
}

std::string Covers::blank_for(const protocol::Cover& cover, bool is_folder) const {
  if (is_folder) return join_path(kGuardFolder, "folder");
  const auto mimic = mimics_.find(cover.path);
  return mimic == mimics_.end() ? join_path(kGuardFolder, "file") : mimic->second;
}

void Covers::place(const protocol::Cover& cover) {
  const Fd target = open_without_links(AT_FDCWD, cover.path, O_PATH);
  // The guard refuses every change to such a name, so a missing one or a link needs no mount.
  if (!target && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)) return;
  // The guard may not search a folder on the way. The command could unlock it, so it is hidden.
  if (!target && errno == EACCES) return place({std::string(parent_of(cover.path)), true});
  struct statx info{};
  if (!target || ::statx(target.get(), "", AT_EMPTY_PATH, STATX_TYPE, &info) < 0) {
    throw_errno("cannot protect " + printable(cover.path));
  }
  if (cover.hidden && !has_blanks_) make_blanks();
  constexpr unsigned kClone = OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC;
  const Fd mount(
      cover.hidden ? ::open_tree(AT_FDCWD, blank_for(cover, S_ISDIR(info.stx_mode)).c_str(), kClone)
                   : ::open_tree(target.get(), "", kClone | AT_EMPTY_PATH | AT_RECURSIVE));
  if (mount && !cover.hidden) make_read_only(mount.get(), printable(cover.path));
  if (!mount || (::move_mount(mount.get(), "", target.get(), "",
                              MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) < 0 &&
                 errno != ENOENT)) {
    throw_errno("cannot protect " + printable(cover.path));
  }
}

void Covers::renew_below(const std::string& top) {
  std::set<std::string> folders;
  const auto first = covers_.lower_bound(top);
  auto last = first;
  for (; last != covers_.end() && last->first.starts_with(top); ++last) {
    // The host may also replace any folder on the way.
    std::string_view folder = parent_of(last->first);
    while (events_ && folder != "/" && folders.emplace(folder).second) folder = parent_of(folder);
  }
  for (const std::string& folder : folders) {
    const int watch = ::inotify_add_watch(events_.get(), folder.c_str(),
                                          IN_CREATE | IN_MOVED_TO | IN_ONLYDIR | IN_DONT_FOLLOW);
    if (watch >= 0) watched_[watch] = folder;
    if (watch >= 0 || errno == ENOENT || errno == ENOTDIR) continue;
    // The limit on watches is hit, or a command has taken away the right to list the folder.
    if (errno != EACCES || !is_read_only(folder.c_str())) complete_ = false;
  }
  for (auto entry = first; entry != last; ++entry) {
    struct statx info{};
    if (::statx(AT_FDCWD, entry->first.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE, &info) < 0) {
      // A command could lock a folder, wait for the host to replace a file in it, and unlock it.
      if (errno == EACCES && entry->second.hidden) complete_ = false;
    } else if ((info.stx_attributes & STATX_ATTR_MOUNT_ROOT) == 0) {
      const MountRight right;
      place(entry->second);
    }
  }
}

void Covers::hide(const Strings& paths) {
  if (!can_mount_) return;
  for (const std::string& path : paths) {
    if (covers_.emplace(path, protocol::Cover{path, true}).second) renew_below(path);
  }
}

void Covers::watch() {
  events_.reset(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  renew_below("/");
}

void Covers::renew() {
  if (fd() < 0) return renew_below("/");
  alignas(inotify_event) char buffer[8192];
  for (ssize_t size = 0; (size = ::read(fd(), buffer, sizeof buffer)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(buffer + at);
      at += sizeof event + event.len;
      if ((event.mask & IN_Q_OVERFLOW) != 0) renew_below("/");
      if (event.len > 0) renew_below(join_path(watched_[event.wd], event.name));
    }
  }
}

}  // namespace odh::guard
