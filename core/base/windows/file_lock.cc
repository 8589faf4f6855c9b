#include "base/file_lock.h"

#include "base/error.h"
#include "base/windows/handles.h"
#include "base/windows/native_path.h"

namespace odh {
namespace {

struct Range {
  Range(const Fd& locked, std::int64_t first, std::int64_t count)
      : file(handle_of(locked.get())),
        low(static_cast<DWORD>(count)),
        high(static_cast<DWORD>(count >> 32)) {
    start.Offset = static_cast<DWORD>(first);
    start.OffsetHigh = static_cast<DWORD>(first >> 32);
  }

  bool lock(DWORD flags, const std::string& path) {
    if (::LockFileEx(file, flags, 0, low, high, &start)) return true;
    if (::GetLastError() == ERROR_LOCK_VIOLATION) return false;
    throw_last_error("cannot lock " + path);
  }
  void unlock() { ::UnlockFileEx(file, 0, low, high, &start); }

  HANDLE file;
  DWORD low, high;
  OVERLAPPED start{};
};

}  // namespace

std::optional<LockFile> LockFile::watch(const std::string& path) {
  Handle handle = native::open(path, GENERIC_READ);
  if (!handle) return std::nullopt;
  return LockFile(path, adopt_handle(handle.release()));
}

bool LockFile::try_lock(std::int64_t byte) const {
  return Range(file_, byte, 1).lock(LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, path_);
}

void LockFile::lock(std::int64_t byte) const {
  if (!Range(file_, byte, 1).lock(LOCKFILE_EXCLUSIVE_LOCK, path_)) {
    throw Error("cannot lock " + path_ + ": this file system does not wait for a lock");
  }
}

// Windows does not say who holds what. It shows in which halves refuse a shared lock.
std::optional<std::int64_t> LockFile::find_locked(std::int64_t first, std::int64_t count) const {
  if (Range whole(file_, first, count); whole.lock(LOCKFILE_FAIL_IMMEDIATELY, path_)) {
    whole.unlock();
    return std::nullopt;
  }
  if (count == 1) return first;
  const auto lower = find_locked(first, count / 2);
  return lower ? lower : find_locked(first + count / 2, count - count / 2);
}

}  // namespace odh
