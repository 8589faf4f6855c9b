#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/files.h"
#include "guard/caller.h"

namespace odh::guard {

/// A name in a folder that the guard holds open, so that what it judges is what it acts on.
struct Place {
  Fd folder;
  std::string name;
  std::string path;    ///< Real and absolute.
  struct stat info{};  ///< st_mode is 0 if nothing has this name.
  bool trailing_slash = false;
  /// Set instead of `folder` for something reached through /proc/PID/fd, which may have no name.
  Fd object;
  int object_flags = 0;  ///< How its holder opened it.

  bool exists() const { return info.st_mode != 0; }
  FileType type() const;
  /// `name` as the caller spelt it, for calls that never follow it.
  std::string spelt() const { return trailing_slash ? name + "/" : name; }
};

/// A path that leads the guard to what one of its own descriptors refers to.
std::string path_through(int fd);

/// As file_type, but "missing" means missing. A command can make a path too long, or lock a folder
/// on it, and still work there through a descriptor: then this throws Errno.
FileType known_type(const std::string& path);

/// Opens a path that must contain no link.
Fd open_without_links(int folder, const std::string& path, int flags);

/// Resolves paths as the caller would: from its folders, and with its /proc/self.
/// Failures throw Errno.
class Lookup {
 public:
  explicit Lookup(Caller& caller) : caller_(caller) {}

  /// Does not follow a link in the last place. `from` is the caller's descriptor, or AT_FDCWD.
  Place name(int from, std::string_view path);
  Place target(int from, std::string_view path);
  /// What one of the caller's descriptors refers to.
  Place object(int fd);

  /// The named place of an `object`; fails if the sandbox cannot reach it by its name.
  Place by_name(const Place& object);

  /// The absolute path that the caller seems to mean, when it does not resolve.
  std::string guess(int from, std::string_view path);

 private:
  Place name_in(Fd start, std::string_view path, int& links);
  Fd walk(Fd folder, std::string_view path, int& links);
  /// The text of the link at `link`, or, for a link to an open file, nothing and `link.object`.
  std::string follow(Place& link, int& links);
  std::string real_path(int fd);

  Caller& caller_;
  Fd own_fds_;
};

}  // namespace odh::guard
