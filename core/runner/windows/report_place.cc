#include <cerrno>

#include "base/files.h"
#include "base/path.h"
#include "base/windows/handles.h"
#include "runner/caller.h"
#include "runner/outcome.h"

namespace odh::runner {

Report::Report(const std::string& path) {
  if (path.empty()) return;
  const std::string problem = "cannot write the report " + printable(path);
  const std::string whole = absolute_path(path, callers_folder());
  const std::string folder = resolve_path(std::string(parent_of(whole))).real;
  name_ = join_path(folder, name_of(whole));
  // While it is open, neither it nor a folder above it can be renamed.
  folder_ = adopt_handle(::CreateFileW(widen(folder).c_str(), FILE_LIST_DIRECTORY | FILE_ADD_FILE,
                                       FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                                       FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (!folder_) throw_last_error(problem);
  if (file_type(name_) == FileType::folder) throw SystemError(problem, EISDIR);
}

std::string Report::reach_file() const {
  // An empty folder can be turned into a junction where it stands.
  if (file_type(std::string(parent_of(name_))) != FileType::folder)
    throw Error("cannot write the report: its folder has become a link");
  return name_;
}

}  // namespace odh::runner
