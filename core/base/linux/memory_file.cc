#include "base/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"

namespace odh {

Fd memory_file(std::string_view content) {
  Fd file(check(::memfd_create("odh", MFD_CLOEXEC), "cannot create a file in memory"));
  write_all(file.get(), content);
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

}  // namespace odh
