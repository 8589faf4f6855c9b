#include "cli/browser.h"

#include <sys/wait.h>

#include <thread>

#include "base/error.h"
#include "base/spawn.h"
#include "base/system.h"

namespace odh::cli {

void launch_browser(const std::string& link, const Environment& env) {
  const std::string name = kSystem == System::macos ? "open" : "xdg-open";
  const auto launcher = find_program(name, env.get("PATH"));
  if (!launcher) throw Error("there is no " + name + " on PATH");
  const pid_t child = spawn({.argv = {*launcher, link}, .env = env.entries(), .new_session = true});
  std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
}

}  // namespace odh::cli
