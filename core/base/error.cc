#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace odh {

SystemError::SystemError(std::string_view what, int code)
    : SystemError(what, code, std::generic_category().message(code)) {}

SystemError::SystemError(std::string_view what, int code, std::string_view reason)
    : Error(std::string(what) + ": " + std::string(reason)), code_(code) {}

void throw_errno(std::string_view what) {
  throw SystemError(what, errno);
}

}  // namespace odh
