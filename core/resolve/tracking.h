#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/files.h"
#include "protocol/guard_spec.h"
#include "resolve/repository.h"

namespace odh::resolve {

struct Tracked {
  protocol::Cover cover;      ///< Hides the file; if git tracks it, as git last saw it.
  bool content_held = false;  ///< A tracked file, at any path, has exactly this content.
};

/// What git's index says about files that are to be hidden. It rereads an index only after that,
/// or one of the files, has changed. Thread-safe.
class Tracking {
 public:
  /// One answer for each of `files`, which are real paths in the repository's checkout.
  std::vector<Tracked> look_up(const Repository& repository, const Strings& files);

 private:
  struct Remembered {
    Strings files;
    std::vector<FileStamp> stamps;
    std::vector<Tracked> answers;
  };
  std::mutex mutex_;
  std::map<std::string, Remembered> by_checkout_;
};

}  // namespace odh::resolve
