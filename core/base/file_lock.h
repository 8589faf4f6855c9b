#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/fd.h"

namespace odh {

/// An empty file whose bytes serve as locks. A lock belongs to this object, not to the process,
/// and lasts until the object is destroyed or the process dies.
class LockFile {
 public:
  /// Creates the file, owner-only, if there is none.
  explicit LockFile(const std::string& path);
  /// For `find_locked` alone. Nothing if the file cannot be read.
  static std::optional<LockFile> watch(const std::string& path);

  /// False if another holds it.
  bool try_lock(std::int64_t byte) const;
  /// Waits for its turn.
  void lock(std::int64_t byte) const;
  /// The same, but throws Error at a stop. Calls `on_long_wait` once, after about half a second.
  void lock(std::int64_t byte, const std::stop_token& stop,
            const std::function<void()>& on_long_wait = {}) const;

  /// A byte that another holds, among the `count` from `first`. None of them may be held here.
  std::optional<std::int64_t> find_locked(std::int64_t first, std::int64_t count) const;

 private:
  LockFile(std::string path, Fd file) : path_(std::move(path)), file_(std::move(file)) {}

  std::string path_;
  Fd file_;
};

}  // namespace odh
