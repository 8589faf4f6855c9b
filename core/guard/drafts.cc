#include "guard/drafts.h"

#include <fcntl.h>

#include "base/memory_file.h"
#include "guard/call.h"
#include "guard/git_files.h"
#include "guard/turn.h"
#include "policy/git_config.h"

namespace odh::guard {

Fd Drafts::open(const Place& place, int flags) {
  constexpr std::size_t kMostOpen = 64;
  if (drafts_.size() >= kMostOpen) throw Errno{EMFILE};
  warden_.require_writable(place.path, false);
  if (!place.exists()) install_copy(place.folder.get(), place.name, "", 0644);
  Fd content = memory_file(content_of(place.folder.get(), place.name));
  Fd given(or_fail(::open(path_through(content.get()).c_str(),
                          (flags & (O_ACCMODE | O_TRUNC | O_APPEND)) | O_CLOEXEC)));
  // The lock goes when the program's last copy of the descriptor does.
  or_fail(::flock(given.get(), LOCK_EX));
  drafts_.push_back({place.path, std::move(content)});
  return given;
}

void Drafts::install_closed() {
  drafts_.remove_if([&](const Draft& draft) {
    if (::flock(draft.content.get(), LOCK_EX | LOCK_NB) < 0) return false;
    try {
      const Turn turn(lock_, Turn::alone);
      const Place place = lookup_.name(AT_FDCWD, draft.path);
      if (place.path != draft.path || place.type() != FileType::file) return true;
      const std::string content = read_up_to(draft.content.get(), policy::kMaxGitConfigBytes + 1);
      if (content.size() > policy::kMaxGitConfigBytes) warden_.refuse_git(place.path);
      if (const auto unsafe = install_vetted(place, content, place.info.st_mode)) {
        warden_.refuse_git(place.path, *unsafe);
      }
    } catch (const Errno&) {  // NOLINT(bugprone-empty-catch): a refusal has been reported.
    }
    return true;
  });
}

}  // namespace odh::guard
