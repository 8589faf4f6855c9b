#include "base/file_lock.h"

#include <fcntl.h>

#include <cerrno>

#include "base/error.h"

// macOS has had these since 10.13, but only recent SDKs name them.
#if defined(__APPLE__) && !defined(F_OFD_SETLK)
#define F_OFD_SETLK 90
#define F_OFD_SETLKW 91
#define F_OFD_GETLK 92
#endif

namespace odh {
namespace {

/// The members' order differs between systems.
struct flock range(short type, std::int64_t first, std::int64_t count) {
  struct flock lock = {};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = first;
  lock.l_len = count;
  return lock;
}

}  // namespace

std::optional<LockFile> LockFile::watch(const std::string& path) {
  Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return std::nullopt;
  return LockFile(path, std::move(file));
}

bool LockFile::try_lock(std::int64_t byte) const {
  struct flock wanted = range(F_WRLCK, byte, 1);
  if (::fcntl(file_.get(), F_OFD_SETLK, &wanted) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) throw_errno("cannot lock " + path_);
  return false;
}

void LockFile::lock(std::int64_t byte) const {
  struct flock wanted = range(F_WRLCK, byte, 1);
  while (::fcntl(file_.get(), F_OFD_SETLKW, &wanted) < 0) {
    if (errno != EINTR) throw_errno("cannot lock " + path_);
  }
}

std::optional<std::int64_t> LockFile::find_locked(std::int64_t first, std::int64_t count) const {
  struct flock found = range(F_RDLCK, first, count);
  if (::fcntl(file_.get(), F_OFD_GETLK, &found) < 0) throw_errno("cannot read locks of " + path_);
  if (found.l_type == F_UNLCK) return std::nullopt;
  return found.l_start < first ? first : found.l_start;
}

}  // namespace odh
