#include "base/memory_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"
#include "base/macos/user_folder.h"

namespace odh {

Fd memory_file(std::string_view content) {
  std::string path = user_cache_folder() + "odh-XXXXXX";
  Fd file(check(::mkostemp(path.data(), O_CLOEXEC), "cannot create " + path));
  ::unlink(path.c_str());
  write_all(file.get(), content);
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

}  // namespace odh
