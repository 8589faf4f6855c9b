#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "base/error.h"
#include "base/path.h"
#include "base/write_error.h"

namespace odh {
FileType file_type(int folder, const char* path) {
  struct stat info;
  if (::fstatat(folder, path, &info, AT_SYMLINK_NOFOLLOW) < 0) return FileType::missing;
  if (S_ISREG(info.st_mode)) return FileType::file;
  if (S_ISDIR(info.st_mode)) return FileType::folder;
  return S_ISLNK(info.st_mode) ? FileType::link : FileType::other;
}

FileType file_type(const std::string& path) {
  return file_type(AT_FDCWD, path.c_str());
}

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw_errno("cannot read " + path);
  struct stat info;
  if (::fstat(file.get(), &info) < 0 || !S_ISREG(info.st_mode)) {
    throw Error("cannot read " + path + ": it is not a regular file. Replace it with one.");
  }
  std::string content = read_up_to(file.get(), limit + 1);
  if (content.size() > limit) {
    throw Error("cannot read " + path + ": it is larger than the limit of " +
                std::to_string(limit) + " bytes. Shorten it.");
  }
  return content;
}

void replace_file(const std::string& path, std::string_view content, unsigned mode) {
  std::string temporary = path + kPartMark + "XXXXXX";
  const Fd file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) throw_write_error("cannot write", path, errno);
  try {
    write_all(file.get(), content);
    check(::fchmod(file.get(), static_cast<mode_t>(mode)), "chmod");
    check(::rename(temporary.c_str(), path.c_str()), "rename");
  } catch (const SystemError& error) {
    ::unlink(temporary.c_str());
    throw_write_error("cannot write", path, error.code());
  }
}

void make_folders(const std::string& path) {
  if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && !parent_of(path).empty()) {
    make_folders(std::string(parent_of(path)));
    if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  }
  throw_write_error("cannot create the folder", path, errno);
}

std::optional<std::string> read_link(const std::string& path) {
  return read_link(AT_FDCWD, path);
}

std::optional<std::string> read_link(int folder, const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = ::readlinkat(folder, path.c_str(), target, sizeof target);
  if (size < 0) return std::nullopt;
  return std::string(target, size);
}

std::vector<FolderEntry> list_folder(const std::string& path) {
  const Fd folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return folder ? list_folder(folder.get()) : std::vector<FolderEntry>{};
}

std::uint64_t link_count(const std::string& path) {
  struct stat info;
  return ::stat(path.c_str(), &info) < 0 ? 0 : info.st_nlink;
}

bool is_executable(const std::string& path) {
  return ::access(path.c_str(), X_OK) == 0;
}

bool can_enter(const std::string& folder) {
  return ::access(folder.c_str(), X_OK) == 0;
}

bool can_list(const std::string& folder) {
  return ::access(folder.c_str(), R_OK | X_OK) == 0;
}

}  // namespace odh
