#include "base/file_lock.h"

#include <cerrno>

#include "base/error.h"
#include "base/pause.h"
#include "base/private_file.h"
#include "base/write_error.h"

namespace odh {

LockFile::LockFile(const std::string& path)
    : path_(path), file_(create_private_file(path, IfExists::open)) {
  if (!file_) throw_write_error("cannot open", path, errno);
}

void LockFile::lock(std::int64_t byte, const std::stop_token& stop,
                    const std::function<void()>& on_long_wait) const {
  constexpr int kQuickTries = 200, kQuickMs = 2, kSlowMs = 50;
  for (int tries = 0; !try_lock(byte); ++tries) {
    if (tries == kQuickTries && on_long_wait) on_long_wait();
    if (!pause_for(tries < kQuickTries ? kQuickMs : kSlowMs, stop)) throw Error("cancelled");
  }
}

}  // namespace odh
