#include "inside/user_env.h"

#include <pwd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>

#include "base/environment.h"
#include "base/error.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/spawn.h"

namespace odh::inside {
namespace {

/// A shell's start-up files may print anything around it.
constexpr std::string_view kMark = "\1odh\1";

/// A static program cannot ask the system's name service.
std::string login_shell() {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen("/etc/passwd", "re"), std::fclose);
  while (const passwd* entry = file ? ::fgetpwent(file.get()) : nullptr) {
    if (entry->pw_uid == own_user_id() && is_executable(entry->pw_shell)) return entry->pw_shell;
  }
  return "/bin/sh";
}

std::string shell_of(const Environment& env) {
  return is_executable(env.get("SHELL")) ? env.get("SHELL") : login_shell();
}

std::vector<FileStamp> start_up_stamps(const std::string& home) {
  std::vector<FileStamp> stamps;
  for (const char* name :
       {"/etc/passwd", "/etc/environment", "/etc/profile", "/etc/bash.bashrc", "/etc/bashrc",
        "/etc/profile.d", "/etc/zsh", ".profile", ".bash_profile", ".bash_login", ".bashrc",
        ".bashrc.d", ".zshenv", ".zprofile", ".zshrc", ".config/fish", ".config/fish/conf.d"}) {
    const std::string path = absolute_path(name, home.empty() ? "/" : home);
    stamps.push_back(stamp_of(path));
    for (const FolderEntry& entry : list_folder(path)) {
      stamps.push_back(stamp_of(join_path(path, entry.name)));
    }
  }
  return stamps;
}

Strings probed(const std::string& probe, const Environment& own) {
  constexpr int kPatienceMs = 10'000;
  const std::string shell = shell_of(own);
  const char* flags = probe == "loginShell" ? "-lc" : probe == "interactiveShell" ? "-ic" : "-lic";
  Environment env = own;
  try {
    // Not a pipe, which something that a start-up file leaves running would keep open.
    const Fd printed = memory_file("");
    const Process child = spawn({{shell, flags, shell_quote(own_program()) + " env"},
                                 own.entries(),
                                 {-1, printed.get()},
                                 true});
    if (!wait_readable(watch_exit(child).get(), kPatienceMs)) ::kill(-child, SIGKILL);
    wait_for(child);
    const std::string out = read_from_start(printed, 1 << 20);
    const std::size_t start = out.find(kMark), end = out.rfind(kMark);
    if (start == end) return own.entries();
    const std::size_t first = start + kMark.size();
    for (const std::string_view entry :
         split(std::string_view(out).substr(first, end - first), 0)) {
      const std::string name(entry.substr(0, entry.find('=')));
      if (name.size() < entry.size() && !contains({"PWD", "OLDPWD", "SHLVL", "_"}, name)) {
        env.set(name, std::string(entry.substr(name.size() + 1)));
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an image need not have a shell.
  }
  return env.entries();
}

}  // namespace

Strings user_env(const std::string& probe) {
  const Environment own = Environment::current();
  if (probe == "none") return own.entries();
  static std::mutex mutex;
  static std::string known_probe;
  static std::vector<FileStamp> known_stamps;
  static Strings known;
  const std::lock_guard lock(mutex);
  std::vector<FileStamp> stamps = start_up_stamps(own.home());
  if (probe == known_probe && stamps == known_stamps) return known;
  known_probe = std::ranges::all_of(stamps, &FileStamp::settled) ? probe : "";
  known_stamps = std::move(stamps);
  return known = probed(probe, own);
}

void exec_shell() {
  Environment env = Environment::current();
  env.set("SHELL", shell_of(env));
  exec_command({env.get("SHELL")}, env.entries(), 0);
}

void print_env() {
  const std::string mark(kMark);
  write_all(1, mark + join(current_environment_entries(), std::string(1, '\0')) + mark);
}

}  // namespace odh::inside
