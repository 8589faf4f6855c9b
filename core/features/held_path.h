#pragma once

#include <optional>
#include <string>

#include "base/fd.h"
#include "base/files.h"

namespace odh::features {

/// What a path led to at one moment. Whatever is checked of it stays true of what is then read,
/// though the checkout changes meanwhile. Holding a FIFO or a device does not open it.
class HeldPath {
 public:
  /// Follows links. Nothing if there is no such file. Errors do not name the path.
  static std::optional<HeldPath> of(const std::string& path);
  /// An entry of this folder. A link is held itself.
  std::optional<HeldPath> entry(const std::string& name) const;

  std::string real() const;
  FileType type() const;
  /// A path that leads to it for as long as it is held.
  std::string handle() const;
  int fd() const { return fd_.get(); }
  /// A regular file's content. Throws Error for anything else, or for more than `limit` bytes.
  std::string read(std::size_t limit) const;
  std::string link_target() const;

 private:
  explicit HeldPath(Fd fd) : fd_(std::move(fd)) {}
  static std::optional<HeldPath> open(int folder, const std::string& path, int flags);

  Fd fd_;
};

}  // namespace odh::features
