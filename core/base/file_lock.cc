#include "base/file_lock.h"

#include <cerrno>

#include "base/private_file.h"
#include "base/write_error.h"

namespace odh {

LockFile::LockFile(const std::string& path)
    : path_(path), file_(create_private_file(path, IfExists::open)) {
  if (!file_) throw_write_error("cannot open", path, errno);
}

}  // namespace odh
