#include "base/write_error.h"

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"

namespace odh {
namespace {

/// The last part of `path` that exists.
std::string existing_part(std::string path) {
  while (file_type(path) == FileType::missing && !parent_of(path).empty() && !is_root(path))
    path = parent_of(path);
  return path;
}

std::string remedy_for(const std::string& path, int code) {
  switch (code) {
#ifdef EDQUOT
    case EDQUOT:
#endif
    case ENOSPC:
      return ". Make room on that disk.";
    case EROFS:
    case EACCES:
      return ". Make " + existing_part(path) + " and its folder writable for you.";
    case ENOTDIR:
      return ". Move " + existing_part(path) + " away, since a folder belongs there.";
    case EISDIR:
      return ". Move it away, since a file belongs there.";
    default:
      return "";
  }
}

}  // namespace

void throw_write_error(const std::string& verb, const std::string& path, int code) {
  throw SystemError(verb + " " + path, code,
                    std::generic_category().message(code) + remedy_for(path, code));
}

}  // namespace odh
