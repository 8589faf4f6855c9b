#include "index/linux/watched_tree.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "base/error.h"
#include "base/path.h"

namespace odh::index {
namespace {

/// Below a longer path, an entry's own path might be too long to open.
constexpr std::size_t kLongestFolder = PATH_MAX - NAME_MAX - 2;

/// Changes that another machine makes raise no notification.
bool is_remote(int folder) {
  constexpr unsigned kRemote[] = {NFS_SUPER_MAGIC,  CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                  FUSE_SUPER_MAGIC, V9FS_MAGIC,       CEPH_SUPER_MAGIC,
                                  AFS_SUPER_MAGIC,  0x786f4256 /* VirtualBox */};
  struct statfs info{};
  return ::fstatfs(folder, &info) < 0 || std::ranges::count(kRemote, unsigned(info.f_type)) != 0;
}

FileStamp identity_of(const std::string& path) {
  const FileStamp stamp = stamp_of(path);
  return {stamp.device, stamp.inode};
}

/// Calls `erase` for `path` and all below it in a map keyed by path.
template <class Map, class Erase>
void erase_tree(Map& map, const std::string& path, Erase erase) {
  const auto erase_range = [&](auto first, auto last) {
    std::for_each(first, last, erase);
    map.erase(first, last);
  };
  erase_range(map.lower_bound(path), map.upper_bound(path));
  erase_range(map.lower_bound(path + '/'), map.lower_bound(path + char('/' + 1)));
}

}  // namespace

TreeIndex::State::State(std::string root, Filter filter, std::size_t max_watches)
    : root_(std::move(root)), filter_(std::move(filter)), max_watches_(max_watches) {}

Snapshot TreeIndex::State::current() {
  const std::lock_guard lock(mutex_);
  read_events();
  if (!current_ || identity_of(root_) != root_identity_) {
    scan_all();
    read_events();
  }
  Strings locked;
  for (const auto& [path, found] : found_) {
    if (found.unlistable && ::access(path.c_str(), R_OK | X_OK) == 0) locked.push_back(path);
  }
  for (const std::string& path : locked) refresh(path, true);
  if (!snapshot_) {
    std::vector<Found> all;
    all.reserve(found_.size());
    for (const auto& entry : found_) all.push_back(entry.second);
    snapshot_ = std::make_shared<const std::vector<Found>>(std::move(all));
  }
  return snapshot_;
}

bool TreeIndex::State::drain() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock && read_events();
}

bool TreeIndex::State::read_events() {
  // Enough for a full queue. What arrives after that came after the question.
  constexpr int kMostReads = 256;
  alignas(inotify_event) char buffer[32768];
  int reads = 0;
  for (; current_ && reads < kMostReads; ++reads) {
    const ssize_t size = ::read(events_.get(), buffer, sizeof buffer);
    if (size <= 0) break;
    for (ssize_t at = 0; current_ && at < size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(buffer + at);
      at += sizeof event + event.len;
      const auto folder = folders_.find(event.wd);
      if ((event.mask & (IN_Q_OVERFLOW | IN_UNMOUNT)) != 0) current_ = false;
      if (folder == folders_.end()) continue;
      if ((event.mask & IN_IGNORED) != 0 && folder->second == root_) current_ = false;
      if (event.len > 0) refresh(join_path(folder->second, event.name), event.mask & IN_ISDIR);
    }
  }
  return reads > 0;
}

void TreeIndex::State::scan_all() {
  watches_.clear();
  folders_.clear();
  found_.clear();
  snapshot_.reset();
  events_.reset(watchable_ ? ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1);
  current_ = static_cast<bool>(events_);
  root_identity_ = identity_of(root_);
  Names names;
  try {
    scan(AT_FDCWD, root_, names);
  } catch (const Error&) {
    current_ = false;
    throw;
  }
}

void TreeIndex::State::watch(int folder, const std::string& path) {
  if (!current_) return;
  const std::uint32_t mask =
      IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR | (filter_.follows_modes ? IN_ATTRIB : 0);
  const std::string handle = "/proc/self/fd/" + std::to_string(folder);
  const int watch = watches_.size() < max_watches_ && !is_remote(folder)
                        ? ::inotify_add_watch(events_.get(), handle.c_str(), mask)
                        : -1;
  if (watch >= 0) {
    watches_[path] = watch;
    folders_[watch] = path;
  } else {
    // Give the watches back: the user's editor needs some too.
    current_ = watchable_ = false;
    events_.reset();
  }
}

void TreeIndex::State::scan(int parent, const std::string& path, Names& names) {
  const char* name = parent == AT_FDCWD ? path.c_str() : names.back().data();
  Fd folder(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)) return;
  if (!folder && errno != EACCES && errno != EPERM) throw_errno("cannot search " + printable(path));
  if (!folder || path.size() > kLongestFolder || ::faccessat(folder.get(), ".", X_OK, 0) < 0) {
    found_[path] = {path, FileType::folder, true};
    snapshot_.reset();
    return;
  }
  // Watch first, so that a change during the listing is in the queue.
  watch(folder.get(), path);
  for (const FolderEntry& entry : list_folder(folder.get())) {
    names.push_back(entry.name);
    consider(folder.get(), path, entry.type, names);
    names.pop_back();
  }
}

void TreeIndex::State::consider(int parent, const std::string& folder, FileType type,
                                Names& names) {
  if (type == FileType::missing) return;
  const Choice choice = filter_.choose(names, type);
  if (!choice.keep && type != FileType::folder) return;
  const std::string path = join_path(folder, names.back());
  if (choice.keep) {
    found_[path] = {path, type};
    snapshot_.reset();
  }
  if (type == FileType::folder && choice.descend) scan(parent, path, names);
}

void TreeIndex::State::refresh(const std::string& path, bool is_folder) try {
  if (path == root_) return scan_all();
  Names names = split(relative_to(path, root_), '/');
  const auto might_keep = [&](FileType type) { return filter_.choose(names, type).keep; };
  if (!is_folder && !found_.contains(path) && !might_keep(FileType::file) &&
      !might_keep(FileType::link)) {
    return;
  }
  forget(path);
  const FileType type = file_type(path);
  // A folder on the way has been locked since; a scan will find which.
  if (type == FileType::missing && errno == EACCES) current_ = false;
  consider(AT_FDCWD, std::string(parent_of(path)), type, names);
} catch (const Error&) {
  current_ = false;
}

void TreeIndex::State::forget(const std::string& path) {
  erase_tree(found_, path, [&](const auto&) { snapshot_.reset(); });
  erase_tree(watches_, path, [&](const auto& entry) {
    // A folder that moved during a scan may be known under its new path already.
    const auto folder = folders_.find(entry.second);
    if (folder == folders_.end() || folder->second != entry.first) return;
    folders_.erase(folder);
    ::inotify_rm_watch(events_.get(), entry.second);
  });
}

}  // namespace odh::index
