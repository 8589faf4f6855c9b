#include "guard/usage.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "guard/caller.h"

namespace odh::guard {
namespace {

/// The sum of two fields, in kB, of a file in /proc; -1 if it does not have them.
std::int64_t kilobytes(const std::string& path, const char* first, const char* second) {
  char text[4096] = {};
  if (::read(Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), text, sizeof text - 1) <= 0 ||
      proc_field(text, first).empty()) {
    return -1;
  }
  const auto field = [&](const char* name) {
    return std::strtoll(std::string(proc_field(text, name)).c_str(), nullptr, 10);
  };
  return field(first) + field(second);
}

/// Resident sizes are quick to read but count a shared page many times. The `exact` share is slow.
std::int64_t kilobytes_of_thread(const std::string& folder, bool exact) {
  const std::int64_t size =
      exact ? kilobytes(folder + "/smaps_rollup", "Pss_Anon", "Pss_Shmem") : -1;
  return size >= 0 ? size : kilobytes(folder + "/status", "RssAnon", "RssShmem");
}

std::int64_t kilobytes_of_process(pid_t process, bool exact) {
  const std::string folder = "/proc/" + std::to_string(process);
  if (const std::int64_t size = kilobytes_of_thread(folder, exact); size >= 0) return size;
  // Once the main thread has ended, only the others show the memory.
  for (const FolderEntry& thread : list_folder(folder + "/task")) {
    const std::int64_t size = kilobytes_of_thread(folder + "/task/" + thread.name, exact);
    if (size >= 0) return size;
  }
  return 0;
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
  for (const bool exact : {false, true}) {
    std::int64_t used = 0;
    for (const pid_t process : sandbox_processes()) used += kilobytes_of_process(process, exact);
    if (used <= allowed) return {};
  }
  return protocol::limit_denial("memory", "memory_mb", std::to_string(limits.memory_mb));
}

}  // namespace odh::guard
