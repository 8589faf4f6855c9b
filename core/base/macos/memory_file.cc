#include "base/memory_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "base/error.h"

namespace odh {

Fd memory_file(std::string_view content) {
  // Not TMPDIR or /tmp, which a sandbox is likelier to share.
  char folder[PATH_MAX] = {};
  if (::confstr(_CS_DARWIN_USER_CACHE_DIR, folder, sizeof folder) == 0)
    throw_errno("cannot find this user's folder for caches");
  std::string path = std::string(folder) + "odh-XXXXXX";
  Fd file(check(::mkostemp(path.data(), O_CLOEXEC), "cannot create " + path));
  ::unlink(path.c_str());
  write_all(file.get(), content);
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

}  // namespace odh
