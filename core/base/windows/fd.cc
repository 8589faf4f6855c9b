#include "base/fd.h"

#include <io.h>

#include <algorithm>
#include <cerrno>

#include "base/clock.h"
#include "base/error.h"
#include "base/windows/handles.h"

namespace odh {
namespace {

constexpr std::size_t kMostAtOnce = 1 << 16;

bool is_readable(int fd) {
  if (is_socket(fd)) {
    WSAPOLLFD entry{socket_of(fd), POLLRDNORM, 0};
    return ::WSAPoll(&entry, 1, 0) != 0;
  }
  DWORD waiting = 0;
  return !::PeekNamedPipe(handle_of(fd), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0;
}

}  // namespace

void Fd::reset(int fd) {
  if (fd_ >= 0) {
    const int saved = errno;
    const DWORD last = ::GetLastError();
    is_socket(fd_) ? ::closesocket(socket_of(fd_)) : ::_close(fd_);
    ::SetLastError(last);
    errno = saved;
  }
  fd_ = fd;
}

Fd Fd::copy_of(int fd) {
  constexpr const char* kProblem = "cannot copy a descriptor";
  if (is_socket(fd)) {
    WSAPROTOCOL_INFOW info{};
    if (::WSADuplicateSocketW(socket_of(fd), ::GetCurrentProcessId(), &info) != 0)
      throw_last_error(kProblem);
    Fd copy =
        adopt_socket(::WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &info,
                                  0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
    if (!copy) throw_last_error(kProblem);
    return copy;
  }
  // That value also means "this process".
  if (handle_of(fd) == INVALID_HANDLE_VALUE) throw SystemError(kProblem, EBADF);
  HANDLE self = ::GetCurrentProcess(), copy = nullptr;
  if (!::DuplicateHandle(self, handle_of(fd), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
    throw_last_error(kProblem);
  return adopt_handle(copy);
}

Pipe make_pipe() {
  HANDLE read = nullptr, write = nullptr;
  if (!::CreatePipe(&read, &write, nullptr, kMostAtOnce)) throw_last_error("cannot create a pipe");
  return {adopt_handle(read), adopt_handle(write)};
}

// These two go past the C library, whose standard streams would change line endings.
void write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const int size = static_cast<int>(std::min(bytes.size(), kMostAtOnce));
    DWORD written = 0;
    if (is_socket(fd)) {
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
      const int sent = ::send(socket_of(fd), bytes.data(), size, 0);
      if (sent < 0) throw_last_error("cannot write");
      written = sent;
    } else if (!::WriteFile(handle_of(fd), bytes.data(), size, &written, nullptr)) {
      throw_last_error("cannot write");
    }
    bytes.remove_prefix(written);
  }
}

std::string read_some(int fd, std::size_t limit) {
  char buffer[16384];
  const int size = static_cast<int>(std::min(sizeof buffer, limit));
  if (is_socket(fd)) {
    const int count = ::recv(socket_of(fd), buffer, size, 0);
    if (count < 0) throw_last_error("cannot read");
    return {buffer, static_cast<std::size_t>(count)};
  }
  DWORD count = 0;
  // On a pipe that is still open, a read of nothing means only that nothing was written.
  do {
    if (::ReadFile(handle_of(fd), buffer, size, &count, nullptr)) continue;
    if (errno_for(::GetLastError()) == EPIPE) break;
    throw_last_error("cannot read");
  } while (count == 0 && size > 0 &&
           ::PeekNamedPipe(handle_of(fd), nullptr, 0, nullptr, nullptr, nullptr));
  return {buffer, count};
}

// Windows has no wait that covers pipes, so this looks again, less often as time passes.
unsigned wait_any_readable(std::span<const int> fds, int timeout_ms) {
  constexpr std::int64_t kLongestPauseMs = 20;
  for (const std::int64_t start = steady_ms();;) {
    unsigned ready = 0;
    for (std::size_t at = 0; at < fds.size(); ++at) {
      if (fds[at] >= 0 && is_readable(fds[at])) ready |= 1U << at;
    }
    const std::int64_t waited = steady_ms() - start;
    if (ready != 0 || (timeout_ms >= 0 && waited >= timeout_ms)) return ready;
    ::Sleep(static_cast<DWORD>(std::clamp<std::int64_t>(waited / 8, 1, kLongestPauseMs)));
  }
}

}  // namespace odh
