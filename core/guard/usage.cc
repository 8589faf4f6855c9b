#include "guard/usage.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>

#include "base/fd.h"
#include "guard/caller.h"

namespace odh::guard {
namespace {

/// The sum of two fields, in kB, of one file in a process's /proc folder; -1 if it is unreadable.
std::int64_t kilobytes(pid_t process, const char* file, const char* first, const char* second) {
  const std::string path = "/proc/" + std::to_string(process) + "/" + file;
  char text[4096] = {};
  if (::read(Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), text, sizeof text - 1) <= 0) {
    return -1;
  }
  const auto field = [&](const char* name) {
    return std::strtoll(std::string(proc_field(text, name)).c_str(), nullptr, 10);
  };
  return field(first) + field(second);
}

}  // namespace

std::optional<Denial> process_limit_hit(const protocol::Limits& limits) {
  if (limits.processes == 0 || std::ssize(sandbox_processes()) <= limits.processes) return {};
  return protocol::limit_denial("processes", "processes", std::to_string(limits.processes));
}

std::optional<Denial> memory_limit_hit(const protocol::Limits& limits) {
  if (limits.memory_mb == 0) return {};
  struct statvfs shm{};
  ::statvfs("/dev/shm", &shm);
  const std::int64_t allowed =
      limits.memory_mb * 1024 - std::int64_t((shm.f_blocks - shm.f_bfree) * shm.f_frsize / 1024);
  // Resident sizes are quick to read but count a shared page many times. The exact share is slow,
  // so it only confirms.
  for (const bool exact : {false, true}) {
    std::int64_t used = 0;
    for (const pid_t process : sandbox_processes()) {
      std::int64_t size = exact ? kilobytes(process, "smaps_rollup", "Pss_Anon", "Pss_Shmem") : -1;
      if (size < 0) size = kilobytes(process, "status", "RssAnon", "RssShmem");
      used += std::max<std::int64_t>(size, 0);
    }
    if (used <= allowed) return {};
  }
  return protocol::limit_denial("memory", "memory_mb", std::to_string(limits.memory_mb));
}

}  // namespace odh::guard
