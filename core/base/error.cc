#include "base/error.h"

#include <cerrno>
#include <system_error>

#include "base/system.h"

namespace odh {
namespace {

std::string reason_for(int code) {
  // Windows' older C library has no words for these.
  static constexpr std::pair<int, const char*> kLacking[] = {
      {EADDRINUSE, "Address already in use"},
      {EADDRNOTAVAIL, "Cannot assign requested address"},
      {EAFNOSUPPORT, "Address family not supported"},
      {ECONNABORTED, "Connection aborted"},
      {ECONNREFUSED, "Connection refused"},
      {ECONNRESET, "Connection reset by peer"},
      {EHOSTUNREACH, "No route to host"},
      {ELOOP, "Too many levels of links"},
      {ENETUNREACH, "Network is unreachable"},
      {ENOTCONN, "Not connected"},
      {ETIMEDOUT, "Connection timed out"}};
  for (const auto& [lacking, text] : kLacking) {
    if (kSystem == System::windows && code == lacking) return text;
  }
  return std::generic_category().message(code);
}

}  // namespace

SystemError::SystemError(std::string_view what, int code)
    : SystemError(what, code, reason_for(code)) {}

SystemError::SystemError(std::string_view what, int code, std::string_view reason)
    : Error(std::string(what) + ": " + std::string(reason)), code_(code) {}

void throw_errno(std::string_view what) {
  throw SystemError(what, errno);
}

}  // namespace odh
