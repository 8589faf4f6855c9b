#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace odh {

SystemError::SystemError(std::string_view what, int code)
    : Error(std::string(what) + ": " + std::generic_category().message(code)), code_(code) {}

void throw_errno(std::string_view what) {
  throw SystemError(what, errno);
}

}  // namespace odh
