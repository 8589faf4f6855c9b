#include "environments/host_command.h"

#include <array>
#include <csignal>

#include "base/exec.h"
#include "base/poll.h"
#include "plugin_host/tether.h"

namespace odh::environments {

int run_on_host(const std::string& folder, const Environment& env, const Strings& argv,
                const runtimes::Progress& progress) {
  Strings entering = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", folder};
  entering.insert(entering.end(), argv.begin(), argv.end());
  Pipe output = make_pipe();
  const plugin_host::Tether tether(
      {entering, env.entries(), {-1, output.write.get(), output.write.get()}});
  const Process child = tether.child();
  output.write.reset();
  const Fd exited = watch_exit(child);
  {
    const std::stop_callback cancel(progress.stop, [child] { ::kill(-child, SIGKILL); });
    // What it leaves in the background may hold the pipe for ever.
    while ((wait_any_readable(std::array{output.read.get(), exited.get()}, -1) & 1) != 0) {
      const std::string text = read_some(output.read.get(), 1 << 16);
      if (text.empty()) output.read.reset();
      progress.say(text);
    }
  }
  const int status = wait_for(child);
  if (progress.stop.stop_requested()) throw Error("cancelled");
  return status;
}

}  // namespace odh::environments
