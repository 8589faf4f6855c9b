#include "base/user.h"

#include <sys/stat.h>
#include <unistd.h>

namespace odh {

bool is_superuser() {
  return ::geteuid() == 0;
}

bool is_closed_to_others(const std::string& path) {
  struct stat info{};
  return ::lstat(path.c_str(), &info) == 0 && (info.st_mode & S_IROTH) == 0;
}

}  // namespace odh
