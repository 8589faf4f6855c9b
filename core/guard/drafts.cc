#include "guard/drafts.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include <cstdlib>

#include "guard/call.h"
#include "guard/capabilities.h"
#include "guard/git_files.h"
#include "policy/git_config.h"

namespace odh::guard {
namespace {

std::string whole(const Fd& file) {
  ::lseek(file.get(), 0, SEEK_SET);
  return read_up_to(file.get(), policy::kMaxGitConfigBytes + 1);
}

}  // namespace

Drafts::Draft Drafts::start(const Place& place) const {
  if (!place.exists()) install_copy(place.folder.get(), place.name, "", 0644);
  Draft draft{open_without_links(place.folder.get(), place.name, O_RDWR | O_NONBLOCK)};
  or_fail(draft.real.get());
  // Only a file with a name can be mounted, so it has one for a moment.
  char name[] = "/dev/shm/.odh-XXXXXX";
  draft.content.reset(or_fail(::mkostemp(name, O_CLOEXEC)));
  int mounted = 0;
  if (can_mount_) {
    // Reads are not intercepted, so without this git could read on before the draft is installed.
    const MountRight right;
    draft.mount.reset(
        ::open_tree(draft.content.get(), "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH));
    mounted = ::move_mount(draft.mount.get(), "", draft.real.get(), "",
                           MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
  }
  ::unlink(name);
  if (mounted < 0) throw Errno{EIO};
  write_all(draft.content.get(), whole(draft.real));
  return draft;
}

Fd Drafts::open(const Place& place, int flags) {
  constexpr std::size_t kMostOpen = 64;
  if (drafts_.size() >= kMostOpen) throw Errno{EMFILE};
  warden_.require_writable(place.path, false);
  if (!drafts_.contains(place.path)) drafts_.emplace(place.path, start(place));
  Fd given(or_fail(::open(path_through(drafts_.at(place.path).content.get()).c_str(),
                          (flags & (O_ACCMODE | O_TRUNC | O_APPEND)) | O_CLOEXEC)));
  // The lock goes when the program's last copy of the descriptor does.
  or_fail(::flock(given.get(), LOCK_SH | LOCK_NB));
  return given;
}

void Drafts::install(const std::string& path, const Draft& draft) {
  const std::string content = whole(draft.content);
  if (content.size() > policy::kMaxGitConfigBytes) warden_.refuse_git(path);
  const std::string before = whole(draft.real);
  if (const auto unsafe = unsafe_change(path, before, content)) warden_.refuse_git(path, *unsafe);
  // In place, as it lies under the mount. No command has ever held this file open for writing.
  const auto become = [&](const std::string& text) {
    return ::ftruncate(draft.real.get(), 0) == 0 &&
           ::pwrite(draft.real.get(), text.data(), text.size(), 0) == std::ssize(text);
  };
  if (become(content)) return;
  if (!become(before)) become("");
  warden_.report_full_disk(path);
}

void Drafts::install_closed() {
  std::erase_if(drafts_, [&](const auto& entry) {
    const Draft& draft = entry.second;
    if (::flock(draft.content.get(), LOCK_EX | LOCK_NB) < 0) return false;
    try {
      install(entry.first, draft);
    } catch (const Errno&) {  // NOLINT(bugprone-empty-catch): a refusal has been reported.
    }
    if (draft.mount) {
      const MountRight right;
      ::umount2(path_through(draft.mount.get()).c_str(), MNT_DETACH);
    }
    return true;
  });
}

}  // namespace odh::guard
