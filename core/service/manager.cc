#include "service/manager.h"

#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"

namespace odh::service {
namespace {

void require_ours(const std::string& file) {
  if (file_type(file) == FileType::missing) return;
  if (file_type(file) == FileType::file &&
      read_file(file, 1 << 20).value_or("").find(kMark) != std::string::npos) {
    return;
  }
  throw Error(printable(file) + " was not written by odh, and is left as it is. Remove it first.");
}

}  // namespace

std::unique_ptr<Manager> Manager::of(const Environment& env, System system) {
  if (system == System::windows) {
    throw Error(
        "odh has no login service on Windows. Put a shortcut to `odh serve --no-open` in your "
        "Startup folder.");
  }
  return system == System::macos ? launchd(env) : systemd(env);
}

void Manager::install(const Job& job) const {
  const std::string text = text_of(job);
  require_ours(file());
  state();  // Without a manager, nothing is written.
  make_folders(std::string(parent_of(file())));
  replace_file(file(), text, 0644);
  start();
}

bool Manager::uninstall() const {
  if (!is_installed()) return false;
  require_ours(file());
  stop();
  std::filesystem::remove(file());
  forget();
  return true;
}

bool Manager::is_installed() const {
  return file_type(file()) != FileType::missing;
}

Captured Manager::ask(const Strings& arguments) const {
  const auto program = find_program(client_, env_.get("PATH"));
  if (!program) {
    throw Error("a login service needs " + name() + ", and " + client_ +
                " is not on the PATH. Have your session start `odh serve --no-open` instead.");
  }
  Strings argv = arguments;
  argv.insert(argv.begin(), *program);
  return run_captured(argv, env_.entries(), 120'000);
}

std::string Manager::order(const Strings& arguments) const {
  Captured done = ask(arguments);
  if (done.status == 0) return std::move(done.out);
  const std::string said = done.timed_out ? "it took too long" : printable(trim(done.err));
  throw Error("`" + client_ + " " + printable(join(arguments, " ")) + "` failed: " + said +
              ". Run this in a login session of your own, without su or sudo, or use `odh serve`.");
}

std::string field_of(const std::string& output, std::string_view start) {
  for (const std::string_view line : split(output, '\n')) {
    if (trim(line).starts_with(start)) return std::string(trim(trim(line).substr(start.size())));
  }
  return "";
}

}  // namespace odh::service
