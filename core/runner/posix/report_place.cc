#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/path.h"
#include "runner/outcome.h"

namespace odh::runner {

Report::Report(const std::string& path) : name_(name_of(path)) {
  if (path.empty()) return;
  const std::string problem = "cannot write the report " + printable(path);
  if (path.starts_with("/dev/") && !path.starts_with("/dev/shm/")) {
    stream_.reset(check(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), problem));
    return;
  }
  const std::string folder = join_path(parent_of(path), ".");
  folder_.reset(check(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), problem));
  check(::access(folder.c_str(), W_OK), problem);
  if (file_type(path) == FileType::folder) throw SystemError(problem, EISDIR);
}

std::string Report::reach_file() const {
  check(::fchdir(folder_.get()), "cannot write the report");
  return name_;
}

}  // namespace odh::runner
