#include "cli/browser.h"

#include <sys/wait.h>

#include <cstdio>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/spawn.h"

namespace odh::cli {

void open_in_browser(const access::Secrets& secrets, const Environment& env) try {
  const auto launcher = find_program("xdg-open", env.get("PATH"));
  if (!launcher) throw Error("there is no xdg-open on PATH");
  const std::string link = secrets.origin() + "/?ticket=" + secrets.ticket(unix_time_ms());
  const pid_t child = spawn({.argv = {*launcher, link}, .env = env.entries(), .new_session = true});
  std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
} catch (const Error& error) {
  std::fprintf(stderr, "odh: cannot start a browser: %s. Open the link yourself.\n", error.what());
}

}  // namespace odh::cli
