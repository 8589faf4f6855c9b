#include "guard/caller.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "guard/call.h"

namespace odh::guard {

std::string_view proc_field(std::string_view text, std::string_view field) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.starts_with(field) && line.substr(field.size()).starts_with(':')) {
      return trim(line.substr(field.size() + 1));
    }
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return {};
}

bool is_guard(pid_t thread) {
  return ::syscall(SYS_tgkill, ::getpid(), thread, 0) == 0;
}

std::unique_lock<std::mutex> hold_thread_starts() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

std::vector<pid_t> sandbox_processes() {
  std::vector<pid_t> found;
  for (const FolderEntry& entry : list_folder("/proc")) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.name.c_str(), nullptr, 10));
    if (pid > 1) found.push_back(pid);
  }
  return found;
}

void Caller::become(pid_t thread) {
  if (thread == thread_) return;
  thread_ = thread;
  folder_.reset();
  status_.reset();
  pidfd_.reset();
}

int Caller::open_entry(const char* name, int flags) {
  // A kept handle fails once its thread has ended, even if the number is in use again.
  if (folder_) {
    if (const int fd = ::openat(folder_.get(), name, flags | O_CLOEXEC); fd >= 0) return fd;
  }
  folder_.reset(or_fail(::open(("/proc/" + std::to_string(thread_)).c_str(), O_PATH | O_CLOEXEC)));
  return ::openat(folder_.get(), name, flags | O_CLOEXEC);
}

Fd Caller::folder_at(int fd) {
  return fd == AT_FDCWD ? handle_on(fd) : borrow(fd);
}

Fd Caller::handle_on(int fd) {
  const std::string name = fd == AT_FDCWD ? "cwd" : "fd/" + std::to_string(fd);
  Fd handle(open_entry(name.c_str(), O_PATH));
  if (!handle) throw Errno{errno == ENOENT ? EBADF : errno};
  return handle;
}

Fd Caller::borrow(int fd) {
  const auto take = [&] {
    return static_cast<int>(::syscall(SYS_pidfd_getfd, pidfd_.get(), fd, 0));
  };
  if (Fd file(pidfd_ ? take() : -1); file) return file;
  // From Linux 6.9 a handle can be for one thread, whose descriptors may be its own.
  constexpr int kThread = O_EXCL;
  pidfd_.reset(static_cast<int>(::syscall(SYS_pidfd_open, thread_, kThread)));
  if (!pidfd_) pidfd_.reset(static_cast<int>(or_fail(::syscall(SYS_pidfd_open, process(), 0))));
  return Fd(or_fail(take()));
}

std::string Caller::status(std::string_view field) {
  char text[4096];
  ssize_t size = status_ ? ::pread(status_.get(), text, sizeof text, 0) : -1;
  if (size < 0) {
    status_.reset(or_fail(open_entry("status", O_RDONLY)));
    size = or_fail(::pread(status_.get(), text, sizeof text, 0));
  }
  return std::string(proc_field({text, static_cast<std::size_t>(size)}, field));
}

pid_t Caller::process() {
  return static_cast<pid_t>(std::strtol(status("Tgid").c_str(), nullptr, 10));
}

void Caller::adopt_umask() {
  ::umask(static_cast<mode_t>(std::strtol(status("Umask").c_str(), nullptr, 8)));
}

}  // namespace odh::guard
