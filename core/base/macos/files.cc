#include "base/files.h"

#include <dirent.h>
#include <mach-o/dyld.h>
#include <sys/stat.h>

#include <climits>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "base/path.h"

namespace odh {

std::vector<FolderEntry> list_folder(int folder) {
  std::vector<FolderEntry> entries;
  Fd copy = Fd::copy_of(folder);
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::fdopendir(copy.get()), ::closedir);
  if (!stream) return entries;
  copy.release();
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    entries.push_back({std::string(name), entry->d_type == DT_REG ? FileType::file
                                          : entry->d_type == DT_DIR
                                              ? FileType::folder
                                              : file_type(folder, entry->d_name)});
  }
  return entries;
}

std::string spelled_on_disk(const std::string& path) {
  // Apple's realpath asks the file system for each name. It would also follow a link.
  char real[PATH_MAX];
  if (file_type(path) == FileType::link || ::realpath(path.c_str(), real) == nullptr) return path;
  return join_path(parent_of(path), name_of(real));
}

std::string own_program() {
  char path[PATH_MAX], real[PATH_MAX];
  std::uint32_t size = sizeof path;
  if (::_NSGetExecutablePath(path, &size) != 0 || ::realpath(path, real) == nullptr) {
    throw_errno("cannot find odh's own programs");
  }
  return resolve_path(real).real;
}

FileStamp stamp_of(const std::string& path) {
  struct stat info;
  if (::stat(path.c_str(), &info) < 0) return {};
  return {static_cast<std::uint64_t>(info.st_dev), info.st_ino,
          static_cast<std::uint64_t>(info.st_size),
          info.st_ctimespec.tv_sec * 1'000'000'000 + info.st_ctimespec.tv_nsec};
}

}  // namespace odh
