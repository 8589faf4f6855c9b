#include "inside/meter.h"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "base/files.h"
#include "base/number.h"

namespace odh::inside {
namespace {

/// Empty if it cannot be read: processes end at any time.
std::string text_at(const std::string& path) try {
  return read_file(path, 1 << 20).value_or("");
} catch (const Error&) {
  return "";
}

std::int64_t number_at(const std::string& path) {
  return parse_integer(trim(text_at(path))).value_or(0);
}

/// What follows `start` on the line that begins so.
std::string rest_of_line(const std::string& path, const std::string& start) {
  const std::string text = "\n" + text_at(path);
  const std::size_t found = text.find("\n" + start), from = found + 1 + start.size();
  return found == std::string::npos ? "" : text.substr(from, text.find('\n', from) - from);
}

std::int64_t statistic(const std::string& path, const std::string& name) {
  return parse_integer(rest_of_line(path, name + " ")).value_or(0);
}

std::optional<Reading> from_cgroup_v2(const std::string& root) {
  // With a namespace of its own, the top is the container's, wherever its init has put this.
  std::string folder = root + "/sys/fs/cgroup";
  if (number_at(folder + "/memory.current") == 0)
    folder += rest_of_line(root + "/proc/self/cgroup", "0::");
  const std::int64_t memory = number_at(folder + "/memory.current");
  // Processes outside the container are listed as 0.
  const bool shared = ("\n" + text_at(folder + "/cgroup.procs")).find("\n0\n") != std::string::npos;
  if (memory == 0 || shared) return std::nullopt;
  return Reading{statistic(folder + "/cpu.stat", "usage_usec"),
                 memory - statistic(folder + "/memory.stat", "inactive_file"),
                 number_at(folder + "/memory.max")};
}

std::optional<Reading> from_cgroup_v1(const std::string& root, const std::string& container) {
  constexpr std::int64_t kNoLimit = 1LL << 62;
  const std::string groups = text_at(root + "/proc/self/cgroup"), top = root + "/sys/fs/cgroup";
  const bool is_own = std::ranges::any_of(split(groups, '\n'), [&](std::string_view line) {
    return line.find(container, line.find(":memory:")) != std::string_view::npos;
  });
  const std::int64_t memory = number_at(top + "/memory/memory.usage_in_bytes");
  const std::int64_t limit = number_at(top + "/memory/memory.limit_in_bytes");
  if (!is_own || memory == 0) return std::nullopt;
  return Reading{number_at(top + "/cpuacct/cpuacct.usage") / 1000,
                 memory - statistic(top + "/memory/memory.stat", "total_inactive_file"),
                 limit < kNoLimit ? limit : 0};
}

Reading from_processes(const std::string& root) {
  // Counted from the end of the name: its own and its reaped children's times, and resident pages.
  constexpr std::size_t kFirstTime = 11, kTimes = 4, kResident = 21;
  std::int64_t ticks = 0, pages = 0;
  for (const FolderEntry& entry : list_folder(root + "/proc")) {
    if (!parse_integer(entry.name)) continue;
    const std::string text = text_at(root + "/proc/" + entry.name + "/stat");
    const auto fields = split(std::string_view(text).substr(text.rfind(')') + 1), ' ');
    if (fields.size() <= kResident) continue;
    for (std::size_t n = 0; n < kTimes; ++n)
      ticks += parse_integer(fields[kFirstTime + n]).value_or(0);
    pages += parse_integer(fields[kResident]).value_or(0);
  }
  return {ticks * 1'000'000 / ::sysconf(_SC_CLK_TCK), pages * ::sysconf(_SC_PAGESIZE)};
}

}  // namespace

Reading take_reading(const std::string& root, const std::string& container) {
  if (const auto reading = from_cgroup_v2(root)) return *reading;
  if (const auto reading = from_cgroup_v1(root, container)) return *reading;
  return from_processes(root);
}

Usage Meter::measure(const std::string& container) {
  constexpr int kShortestMs = 250, kLongestMs = 15'000;
  const std::lock_guard lock(mutex_);
  if (steady_ms() - read_at_ < kShortestMs) return last_;
  if (read_at_ == 0 || steady_ms() - read_at_ > kLongestMs) {
    cpu_us_ = take_reading("", container).cpu_us;
    read_at_ = steady_ms();
    std::this_thread::sleep_for(std::chrono::milliseconds(kShortestMs));
  }
  const Reading now = take_reading("", container);
  const std::int64_t used = now.cpu_us - std::exchange(cpu_us_, now.cpu_us), at = steady_ms();
  last_ = {static_cast<std::uint32_t>(std::max<std::int64_t>(used, 0) / (at - read_at_)),
           now.memory, now.memory_limit};
  read_at_ = at;
  return last_;
}

}  // namespace odh::inside
