#include "base/windows/named_pipe.h"

#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "base/windows/owner_only.h"

namespace odh {
namespace {

constexpr const char* kPrefix = R"(\\.\pipe\odh-)";
constexpr DWORD kBufferSize = 1 << 16;

/// Starts a call and waits for it. Returns how many bytes it moved, or nothing if it failed.
std::optional<DWORD> perform(int pipe, const GiveUp& give_up,
                             const std::function<BOOL(HANDLE, OVERLAPPED*)>& call) {
  constexpr DWORD kLookAgainMs = 100;
  const Handle done(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED pending{.hEvent = done.get()};
  HANDLE handle = handle_of(pipe);
  if (!done) return std::nullopt;
  if (!call(handle, &pending)) {
    if (::GetLastError() == ERROR_PIPE_CONNECTED) return 0;
    if (::GetLastError() != ERROR_IO_PENDING) return std::nullopt;
    while (give_up && ::WaitForSingleObject(done.get(), kLookAgainMs) == WAIT_TIMEOUT) {
      if (give_up()) ::CancelIoEx(handle, &pending);
    }
  }
  DWORD count = 0;
  if (!::GetOverlappedResult(handle, &pending, &count, TRUE)) return std::nullopt;
  return count;
}

DWORD at_once(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, kBufferSize));
}

}  // namespace

std::string pipe_name_for(const std::string& path) {
  // FNV-1a, on which every build agrees. A name has room for 256 characters only.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : to_lower(path)) hash = (hash ^ c) * 0x100000001b3;
  return kPrefix + current_user() + "-" + std::to_string(hash);
}

std::string fresh_pipe_name() {
  return kPrefix + to_hex(random_bytes(16));
}

Fd create_pipe(const std::string& name, SECURITY_ATTRIBUTES* security, PipeUse use) {
  const DWORD mode = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED |
                     (use == PipeUse::further ? 0 : FILE_FLAG_FIRST_PIPE_INSTANCE);
  Fd pipe = adopt_handle(::CreateNamedPipeW(widen(name).c_str(), mode, PIPE_REJECT_REMOTE_CLIENTS,
                                            use == PipeUse::single ? 1 : PIPE_UNLIMITED_INSTANCES,
                                            kBufferSize, kBufferSize, 0, security));
  if (!pipe) throw_last_error("cannot listen on " + name);
  return pipe;
}

bool await_client(int pipe, const GiveUp& give_up) {
  return perform(pipe, give_up, ::ConnectNamedPipe).has_value();
}

Fd open_pipe(const std::string& name, DWORD flags) {
  constexpr DWORD kBusyMs = 500;
  constexpr int kMostTries = 100;
  const std::wstring wide = widen(name);
  for (int tried = 0; tried < kMostTries; ++tried) {
    Fd pipe = adopt_handle(
        ::CreateFileW(wide.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                      flags | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
    if (pipe || ::GetLastError() != ERROR_PIPE_BUSY || !::WaitNamedPipeW(wide.c_str(), kBusyMs))
      return pipe;
  }
  return {};
}

std::size_t read_pipe(int pipe, std::span<char> buffer, const GiveUp& give_up) {
  for (;;) {
    const auto count = perform(pipe, give_up, [&](HANDLE handle, OVERLAPPED* pending) {
      return ::ReadFile(handle, buffer.data(), at_once(buffer.size()), nullptr, pending);
    });
    if (count != 0U) return count.value_or(0);  // A write of nothing is not the end.
  }
}

bool write_pipe(int pipe, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = perform(pipe, {}, [&](HANDLE handle, OVERLAPPED* pending) {
      return ::WriteFile(handle, bytes.data(), at_once(bytes.size()), nullptr, pending);
    });
    if (!count) return false;
    bytes.remove_prefix(*count);
  }
  return true;
}

}  // namespace odh
