#include "runner/caller.h"

#include <filesystem>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/windows/process.h"

namespace odh::runner {

// A sandbox gets only the bytes of the streams.
void check_streams() {}

std::string callers_folder() {
  return resolve_path(with_slashes(narrow(std::filesystem::current_path().native()))).real;
}

void hand_over_to(const std::string& program, char** args) {
  SpawnOptions options{{program}, current_environment_entries(), {0, 1, 2}};
  while (*++args != nullptr) options.argv.emplace_back(*args);
  // Whoever kills this process means that one, but not a browser that it has started.
  const Job job(Job::Ends::first_with_owner);
  Child child(options);
  // It shares the console, and answers Ctrl-C itself.
  ::SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);
  child.resume_in(job);
  ::ExitProcess(child.wait(-1).value_or(kKilled));
}

}  // namespace odh::runner
