#include "base/spawn.h"

#include <csignal>

#include "base/clock.h"
#include "base/command_line.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/windows/process.h"

namespace odh {

Process spawn(const SpawnOptions& options) {
  Child child(options);
  child.resume();
  return reinterpret_cast<Process>(child.release());
}

int shell_status(int wait_status) {
  return static_cast<DWORD>(wait_status) == STATUS_CONTROL_C_EXIT ? 128 + SIGINT : wait_status;
}

int wait_for(Process child) {
  const Handle process(reinterpret_cast<HANDLE>(child));
  DWORD code = 0;
  if (::WaitForSingleObject(process.get(), INFINITE) != WAIT_OBJECT_0 ||
      !::GetExitCodeProcess(process.get(), &code))
    throw_last_error("cannot wait for a child process");
  return shell_status(static_cast<int>(code));
}

Captured run_captured(const Strings& argv, const Strings& env, int timeout_ms,
                      std::string_view input, const Strings& files) {
  constexpr std::size_t kKept = 1 << 20;
  constexpr int kLookAgainMs = 50;
  Pipe out = make_pipe(), err = make_pipe();
  const Fd in = memory_file(input);
  SpawnOptions options{argv, env, {in.get(), out.write.get(), err.write.get()}, true};
  std::vector<Fd> open;
  for (const std::string& file : files)
    options.fds.push_back(open.emplace_back(memory_file(file)).get());
  const Job job;
  Child child(options);
  child.resume_in(job);
  out.write.reset();
  err.write.reset();

  Captured result;
  std::string* kept[] = {&result.out, &result.err};
  int streams[] = {out.read.get(), err.read.get()};
  const std::int64_t deadline = steady_ms() + timeout_ms;
  while ((streams[0] >= 0 || streams[1] >= 0) && steady_ms() < deadline) {
    const unsigned ready = wait_any_readable(streams, kLookAgainMs);
    for (int stream = 0; stream < 2; ++stream) {
      if ((ready >> stream & 1) == 0) continue;
      const std::string more = read_some(streams[stream], kKept);
      if (more.empty()) streams[stream] = -1;
      if (kept[stream]->size() < kKept) *kept[stream] += more;
    }
  }
  result.timed_out = streams[0] >= 0 || streams[1] >= 0 ||
                     !child.wait(std::max<std::int64_t>(deadline - steady_ms(), 0));
  if (result.timed_out) job.end(kKilled);
  result.status = child.wait(-1).value_or(kKilled);
  return result;
}

std::optional<std::string> find_program(std::string_view name, std::string_view path_variable) {
  for (const std::string& folder : path_list(path_variable)) {
    if (!is_absolute(folder)) continue;
    if (auto found = program_at(join_path(folder, name))) return found;
  }
  return std::nullopt;
}

std::optional<std::string> program_at(const std::string& path) {
  const std::string lower = to_lower(path);
  for (const char* ending : {".exe", ".com", ".cmd", ".bat"}) {
    std::string file = lower.ends_with(ending) ? path : path + ending;
    const DWORD attributes = ::GetFileAttributesW(widen(file).c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0)
      return file;
  }
  return std::nullopt;
}

int own_process_id() {
  return static_cast<int>(::GetCurrentProcessId());
}

std::uint32_t own_user_id() {
  return 0;
}

std::uint32_t own_group_id() {
  return 0;
}

// Not COMSPEC, which could name a shell with other rules for quoting.
std::string default_shell() {
  wchar_t folder[MAX_PATH];
  return with_slashes(narrow({folder, ::GetSystemDirectoryW(folder, MAX_PATH)})) + "/cmd.exe";
}

Strings shell_argv(const std::string& script) {
  return cmd_argv(default_shell(), script);
}

}  // namespace odh
