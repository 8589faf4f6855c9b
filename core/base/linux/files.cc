#include "base/files.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/error.h"

namespace odh {
namespace {

FileType type_of_entry(int folder, const dirent64& entry) {
  if (entry.d_type == DT_REG) return FileType::file;
  if (entry.d_type == DT_DIR) return FileType::folder;
  return file_type(folder, entry.d_name);
}

}  // namespace

std::vector<FolderEntry> list_folder(int folder) {
  std::vector<FolderEntry> entries;
  alignas(dirent64) char buffer[32768];
  for (ssize_t size = 0; (size = ::getdents64(folder, buffer, sizeof buffer)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(buffer + at);
      at += entry.d_reclen;
      const std::string_view name = entry.d_name;
      if (name == "." || name == "..") continue;
      entries.push_back({std::string(name), type_of_entry(folder, entry)});
    }
  }
  return entries;
}

std::string spelled_on_disk(const std::string& path) {
  return path;
}

std::string own_program() {
  auto program = read_link("/proc/self/exe");
  if (!program) throw_errno("cannot find odh's own programs through /proc/self/exe");
  return std::move(*program);
}

FileStamp stamp_of(const std::string& path) {
  struct stat info;
  if (::stat(path.c_str(), &info) < 0) return {};
  return {info.st_dev, info.st_ino, static_cast<std::uint64_t>(info.st_size),
          info.st_ctim.tv_sec * 1'000'000'000 + info.st_ctim.tv_nsec};
}

}  // namespace odh
