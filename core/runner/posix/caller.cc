#include "runner/caller.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "base/error.h"

namespace odh::runner {

void check_streams() {
  for (int stream = 0; stream < 3; ++stream) {
    struct stat info{};
    // A closed stream's number must not go to one of odh's own descriptors.
    if (::fstat(stream, &info) < 0) ::open("/dev/null", O_RDWR);
    if (S_ISDIR(info.st_mode)) {
      throw Error(
          "a standard stream is a folder, which would lead out of the sandbox. "
          "Redirect it from a file.");
    }
  }
}

std::string callers_folder() {
  char folder[PATH_MAX];
  if (::getcwd(folder, sizeof folder) == nullptr) throw_errno("cannot find the current folder");
  return folder;
}

void hand_over_to(const std::string& program, char** args) {
  ::execv(program.c_str(), args);
  throw_errno("cannot start " + program + ", so odh needs to be built or installed again");
}

}  // namespace odh::runner
