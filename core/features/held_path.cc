#include "features/held_path.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"

namespace odh::features {
namespace {

constexpr const char* kUnreadable = "it cannot be read";

}  // namespace

std::optional<HeldPath> HeldPath::open(int folder, const std::string& path, int flags) {
  Fd fd(::openat(folder, path.c_str(), O_PATH | O_CLOEXEC | flags));
  if (!fd && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!fd) throw_errno(kUnreadable);
  return HeldPath(std::move(fd));
}

std::optional<HeldPath> HeldPath::of(const std::string& path) {
  return open(AT_FDCWD, path, 0);
}

std::optional<HeldPath> HeldPath::entry(const std::string& name) const {
  return open(fd_.get(), name, O_NOFOLLOW);
}

std::string HeldPath::handle() const {
  return "/proc/self/fd/" + std::to_string(fd_.get());
}

std::string HeldPath::real() const {
  return read_link(handle()).value_or("");
}

FileType HeldPath::type() const {
  struct stat info;
  check(::fstat(fd_.get(), &info), kUnreadable);
  if (S_ISREG(info.st_mode)) return FileType::file;
  if (S_ISDIR(info.st_mode)) return FileType::folder;
  return S_ISLNK(info.st_mode) ? FileType::link : FileType::other;
}

std::string HeldPath::read(std::size_t limit) const {
  if (type() != FileType::file) throw Error("it is not a regular file. Replace it with one.");
  const Fd file(check(::open(handle().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), kUnreadable));
  std::string content = read_up_to(file.get(), limit + 1);
  if (content.size() > limit) {
    throw Error("it is larger than the limit of " + std::to_string(limit) + " bytes. Shorten it.");
  }
  return content;
}

std::string HeldPath::link_target() const {
  return read_link(fd_.get(), "").value_or("");
}

}  // namespace odh::features
