#pragma once

#include "base/spawn.h"
#include "base/windows/handles.h"

namespace odh {

/// The program that `path` means, which may lack its .exe, .com, .cmd or .bat.
std::optional<std::string> program_at(const std::string& path);

/// A process and all that descend from it.
class Job {
 public:
  /// Which of them are killed when this object, or this process, has gone.
  enum class Ends : std::uint8_t { all_with_owner, first_with_owner, never };
  explicit Job(Ends ends = Ends::all_with_owner);

  /// False if the process is in a job that allows none inside it.
  bool adopt(HANDLE process) const;
  /// Kills them all, and waits a moment for them to go.
  void end(int status) const;

 private:
  Handle job_;
};

/// A process that has been made, and runs nothing until `resume`. It is killed if that never comes.
class Child {
 public:
  /// An empty `folder` means the current one. `flags` are those of CreateProcess.
  explicit Child(const SpawnOptions& options, const std::string& folder = {}, DWORD flags = 0);
  Child(const Child&) = delete;
  ~Child();

  void resume();
  /// Puts it into the job first, or throws.
  void resume_in(const Job& job);

  HANDLE handle() const { return process_.get(); }
  HANDLE release() { return process_.release(); }
  /// Its status, if it ends within `timeout_ms`; -1 waits without limit.
  std::optional<int> wait(std::int64_t timeout_ms) const;

 private:
  Handle process_, thread_;
};

}  // namespace odh
