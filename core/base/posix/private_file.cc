#include "base/private_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"

namespace odh {

Fd create_private_file(const std::string& path, IfExists if_exists) {
  const int exclusive = if_exists == IfExists::fail ? O_EXCL : 0;
  return Fd(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | exclusive, 0600));
}

bool is_private(const std::string& path) {
  struct stat info;
  return ::stat(path.c_str(), &info) == 0 && (info.st_mode & 077) == 0;
}

void make_private(const std::string& path) {
  check(::chmod(path.c_str(), 0600), "cannot make " + path + " private");
}

}  // namespace odh
