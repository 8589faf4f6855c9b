#include "base/file_lock.h"

#include "base/error.h"
#include "base/private_file.h"

namespace odh {

LockFile::LockFile(const std::string& path)
    : path_(path), file_(create_private_file(path, IfExists::open)) {
  if (!file_) throw_errno("cannot open " + path);
}

}  // namespace odh
