#include "store/presence.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"

// An id is the offset of a locked byte in an empty file. The kernel unlocks it when its owner dies.
namespace odh::store {
namespace {

struct flock lock_on(std::int64_t offset) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

}  // namespace

Presence::Presence(const std::string& path)
    : file_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (!file_) throw_errno("cannot open " + path);
  std::uint64_t random = 0;
  check(::getentropy(&random, sizeof random), "cannot get random bytes");
  id_ = static_cast<std::int64_t>(random >> 2);
  struct flock lock = lock_on(id_);
  check(::fcntl(file_.get(), F_OFD_SETLK, &lock), "cannot lock " + path);
}

bool Presence::is_present(std::int64_t id) const {
  struct flock lock = lock_on(id);
  return id == id_ || ::fcntl(file_.get(), F_OFD_GETLK, &lock) < 0 || lock.l_type != F_UNLCK;
}

}  // namespace odh::store
