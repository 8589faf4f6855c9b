#include "environments/busy.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace odh::environments {
namespace {

/// Each kind of work has a range of bytes, since several processes can be at it.
constexpr std::int64_t kPlaces = 64;

std::int64_t first_place(Work work) {
  return static_cast<std::int64_t>(work) * kPlaces;
}

std::string marks_of(const std::string& store) {
  return store + "/busy";
}

}  // namespace

LockFile mark_busy(const std::string& store, Work work) {
  LockFile marks(marks_of(store));
  for (std::int64_t n = 0; n < kPlaces && !marks.try_lock(first_place(work) + n);) ++n;
  ::utimensat(AT_FDCWD, marks_of(store).c_str(), nullptr, 0);
  return marks;
}

std::string busy_with(const std::string& store) {
  const auto marks = LockFile::watch(marks_of(store));
  if (marks && marks->find_locked(first_place(Work::stopping), kPlaces)) return "stopping";
  return marks && marks->find_locked(first_place(Work::starting), kPlaces) ? "starting" : "";
}

FileStamp last_marked(const std::string& store) {
  return stamp_of(marks_of(store));
}

}  // namespace odh::environments
