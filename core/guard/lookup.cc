#include "guard/lookup.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "base/path.h"
#include "guard/call.h"

namespace odh::guard {
namespace {

constexpr int kMaxLinks = 40;
constexpr int kFolderHandle = O_PATH | O_DIRECTORY;

/// The guard may open its own descriptors through /proc; the command must not get at them.
bool belongs_to_guard(const std::string& proc_path) {
  const long thread =
      std::strtol(proc_path.c_str() + std::min(sizeof "/proc", proc_path.size()), nullptr, 10);
  return is_guard(static_cast<pid_t>(thread));
}

Place object_place(Fd object, std::string path) {
  Place place{.path = std::move(path), .object = std::move(object), .object_flags = O_PATH};
  or_fail(::fstat(place.object.get(), &place.info));
  return place;
}

/// How the holder of the descriptor at `link` opened `object`. One read gives both the flags and
/// the file's identity, so the holder cannot swap the descriptor in between.
int open_flags(const Place& link, int object) {
  const auto details = [](const std::string& path) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file ? read_up_to(file.get(), 256) : "";
  };
  const std::string theirs = details(path_through(link.folder.get()) + "/../fdinfo/" + link.name);
  const std::string ours = details("/proc/self/fdinfo/" + std::to_string(object));
  const auto same = [&](const char* field) {
    return proc_field(theirs, field) == proc_field(ours, field);
  };
  if (theirs.empty() || !same("ino") || !same("mnt_id")) return O_PATH;
  return static_cast<int>(
      std::strtol(std::string(proc_field(theirs, "flags")).c_str(), nullptr, 8));
}

}  // namespace

FileType Place::type() const {
  if (!exists()) return FileType::missing;
  if (S_ISREG(info.st_mode)) return FileType::file;
  if (S_ISDIR(info.st_mode)) return FileType::folder;
  return S_ISLNK(info.st_mode) ? FileType::link : FileType::other;
}

std::string path_through(int fd) {
  return "/proc/self/fd/" + std::to_string(fd);
}

FileType known_type(const std::string& path) {
  const FileType type = file_type(path);
  if (type == FileType::missing && errno != ENOENT && errno != ENOTDIR) throw Errno{errno};
  return type;
}

Fd open_without_links(int folder, const std::string& path, int flags) {
  open_how how{static_cast<unsigned>(flags | O_CLOEXEC), 0, RESOLVE_NO_SYMLINKS};
  return Fd(static_cast<int>(::syscall(SYS_openat2, folder, path.c_str(), &how, sizeof how)));
}

std::string Lookup::real_path(int fd) {
  if (!own_fds_) own_fds_.reset(or_fail(::open("/proc/self/fd", kFolderHandle | O_CLOEXEC)));
  auto path = read_link(own_fds_.get(), std::to_string(fd));
  if (!path) throw Errno{errno};
  return std::move(*path);
}

Fd Lookup::walk(Fd folder, std::string_view path, int& links) {
  Fd direct = open_without_links(folder.get(), std::string(path), kFolderHandle);
  if (direct) return direct;
  if (errno != ELOOP) throw Errno{errno};
  if (path.starts_with('/')) folder = walk({}, "/", links);
  for (const std::string_view name : split(path, '/')) {
    Place step = name_in(std::move(folder), name, links);
    const std::string next = step.type() == FileType::link ? follow(step, links) : step.name;
    folder = step.object ? walk(std::move(step.object), ".", links)
                         : walk(std::move(step.folder), next, links);
  }
  return folder;
}

Place Lookup::name_in(Fd start, std::string_view path, int& links) {
  if (path.empty()) throw Errno{ENOENT};
  Place place;
  while (path.size() > 1 && path.ends_with('/')) {
    path.remove_suffix(1);
    place.trailing_slash = true;
  }
  const std::string_view parent = parent_of(path);
  place.name = path == "/" ? "." : name_of(path);
  place.folder = parent.empty() ? std::move(start) : walk(std::move(start), parent, links);
  if (::fstatat(place.folder.get(), place.name.c_str(), &place.info, AT_SYMLINK_NOFOLLOW) < 0) {
    if (errno != ENOENT) throw Errno{errno};
    place.info.st_mode = 0;
  }
  const std::string folder = real_path(place.folder.get());
  const bool dots = place.name == "." || place.name == "..";
  place.path = dots ? absolute_path(place.name, folder) : join_path(folder, place.name);
  if (place.path.size() >= PATH_MAX) throw Errno{ENAMETOOLONG};
  if (place.name == "mem" && is_within(place.path, "/proc") && belongs_to_guard(place.path)) {
    throw Errno{EACCES};
  }
  return place;
}

std::string Lookup::follow(Place& link, int& links) {
  if (++links > kMaxLinks) throw Errno{ELOOP};
  if (link.path == "/proc/self") return std::to_string(caller_.process());
  if (link.path == "/proc/thread-self") {
    return std::to_string(caller_.process()) + "/task/" + std::to_string(caller_.thread());
  }
  if (!is_within(link.path, "/proc") || parent_of(link.path) == "/proc") {
    auto text = read_link(link.folder.get(), link.name);
    if (!text) throw Errno{errno};
    return std::move(*text);
  }
  if (belongs_to_guard(link.path)) throw Errno{EACCES};
  link.object.reset(or_fail(::openat(link.folder.get(), link.name.c_str(), O_PATH | O_CLOEXEC)));
  return {};
}

Place Lookup::name(int from, std::string_view path) {
  int links = 0;
  return name_in(path.starts_with('/') ? Fd() : caller_.folder_at(from), path, links);
}

Place Lookup::target(int from, std::string_view path) {
  Place place = name(from, path);
  for (int links = 0; place.type() == FileType::link;) {
    std::string next = follow(place, links);
    if (place.object) {
      std::string object_path = real_path(place.object.get());
      Place found = object_place(std::move(place.object), std::move(object_path));
      found.object_flags = open_flags(place, found.object.get());
      return found;
    }
    if (place.trailing_slash) next += '/';
    place = name_in(std::move(place.folder), next, links);
  }
  return place;
}

Place Lookup::object(int fd) {
  Fd handle = caller_.handle_on(fd);
  std::string path = real_path(handle.get());
  return object_place(std::move(handle), std::move(path));
}

Place Lookup::by_name(const Place& object) {
  if (!object.path.starts_with('/')) throw Errno{EACCES};
  Place place = name(AT_FDCWD, object.path);
  if (place.info.st_ino != object.info.st_ino || place.info.st_dev != object.info.st_dev) {
    throw Errno{EACCES};
  }
  return place;
}

std::string Lookup::guess(int from, std::string_view path) {
  return absolute_path(path, path.starts_with('/') ? "/" : object(from).path);
}

}  // namespace odh::guard
