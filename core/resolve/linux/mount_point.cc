#include "resolve/mount_point.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/path.h"

namespace odh::resolve {

void make_mount_point(const std::string& top, std::string_view path, bool is_folder) {
  Fd folder(::open(top.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  const std::vector<std::string_view> names = split(path, '/');
  for (const std::string_view& piece : names) {
    const std::string name(piece);
    if (&piece == &names.back() && !is_folder) {
      ::mknodat(folder.get(), name.c_str(), S_IFREG | 0600, 0);
    } else {
      ::mkdirat(folder.get(), name.c_str(), 0700);
    }
    folder.reset(::openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat info{};
    if (::fstat(folder.get(), &info) < 0 || S_ISLNK(info.st_mode)) {
      throw Error("cannot prepare " + printable(join_path(top, path)) +
                  ". Delete this cache folder, and odh makes it anew: " + top);
    }
  }
}

}  // namespace odh::resolve
