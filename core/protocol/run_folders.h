#pragma once

#include <charconv>
#include <string>

#include "base/file_lock.h"
#include "base/path.h"

// A wrapped command needs its private folder even after its server has been killed. So its runner
// locks the byte that the folder's hexadecimal name gives, in a file beside all those folders.
namespace odh::protocol {

class RunFolder {
 public:
  explicit RunFolder(const std::string& path) : locks_(std::string(parent_of(path)) + ".lock") {
    const std::string_view name = name_of(path);
    std::from_chars(name.data(), name.data() + name.size(), byte_, 16);
  }

  /// For as long as the result exists.
  LockFile hold() const {
    LockFile file(locks_);
    file.lock(byte_);
    return file;
  }

  bool is_held() const {
    const auto file = LockFile::watch(locks_);
    return file && file->find_locked(byte_, 1);
  }

 private:
  std::string locks_;
  std::int64_t byte_ = 0;
};

}  // namespace odh::protocol
