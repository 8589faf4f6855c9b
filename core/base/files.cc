#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "base/clock.h"
#include "base/error.h"
#include "base/path.h"

namespace odh {
namespace {

FileType type_at(int folder, const char* path) {
  struct stat info;
  if (::fstatat(folder, path, &info, AT_SYMLINK_NOFOLLOW) < 0) return FileType::missing;
  if (S_ISREG(info.st_mode)) return FileType::file;
  if (S_ISDIR(info.st_mode)) return FileType::folder;
  return S_ISLNK(info.st_mode) ? FileType::link : FileType::other;
}

FileType type_of_entry(int folder, const dirent64& entry) {
  if (entry.d_type == DT_REG) return FileType::file;
  if (entry.d_type == DT_DIR) return FileType::folder;
  return type_at(folder, entry.d_name);
}

}  // namespace

FileType file_type(const std::string& path) {
  return type_at(AT_FDCWD, path.c_str());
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

void replace_file(const std::string& path, std::string_view content, mode_t mode) {
  std::string temporary = path + ".XXXXXX";
  const Fd file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) throw_errno("cannot write " + path);
  try {
    write_all(file.get(), content);
    check(::fchmod(file.get(), mode), "chmod");
    check(::rename(temporary.c_str(), path.c_str()), "rename");
  } catch (const SystemError& error) {
    ::unlink(temporary.c_str());
    throw SystemError("cannot write " + path, error.code());
  }
}

void make_folders(const std::string& path) {
  if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && !parent_of(path).empty()) {
    make_folders(std::string(parent_of(path)));
    if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  }
  throw_errno("cannot create the folder " + path);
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

std::vector<FolderEntry> list_folder(const std::string& path) {
  const Fd folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return folder ? list_folder(folder.get()) : std::vector<FolderEntry>{};
}

ResolvedPath resolve_path(const std::string& path) {
  return resolve_path(path, file_type);
}

ResolvedPath resolve_path(const std::string& path,
                          const std::function<FileType(const std::string&)>& type_of) {
  constexpr std::size_t kMaxLinks = 40;
  ResolvedPath out{"/", FileType::folder, {}};
  Strings pending;
  const auto push = [&](std::string_view text) {
    const auto names = split(text, '/');
    pending.insert(pending.end(), names.rbegin(), names.rend());
  };
  push(path);
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (name == ".") continue;
    std::string next = name == ".." ? std::string(parent_of(out.real)) : join_path(out.real, name);
    if (out.type != FileType::missing || name == "..") out.type = type_of(next);
    if (out.type == FileType::link) {
      const auto target = read_link(next);
      if (!target || out.links.size() == kMaxLinks) return {next, FileType::missing, out.links};
      out.links.push_back(std::move(next));
      if (target->starts_with('/')) out.real = "/";
      out.type = FileType::folder;
      push(*target);
    } else {
      out.real = std::move(next);
    }
  }
  return out;
}

bool FileStamp::settled() const {
  constexpr std::int64_t kCoarsestTickMs = 20;
  return unix_time_ms() - changed_ns / 1'000'000 > kCoarsestTickMs;
}

FileStamp stamp_of(const std::string& path) {
  struct stat info;
  if (::stat(path.c_str(), &info) < 0) return {};
  return {info.st_dev, info.st_ino, static_cast<std::uint64_t>(info.st_size),
          info.st_ctim.tv_sec * 1'000'000'000 + info.st_ctim.tv_nsec};
}

}  // namespace odh
