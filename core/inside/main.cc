// odh-inside: the helper that every container has. It is static, so it needs nothing of the image.
//   idle                   process 1, when the image's own command is not wanted
//   serve [--ssh-agent]    the container's end of the link, on stdin and stdout
//   serve --sole           the same, in place of the last that was started so
//   shell                  becomes the user's shell, for a terminal
//   empty FOLDER           removes what the host's user may not
//   launch                 has OpenCode running, as the Order on stdin says
//   settle FOLDER          prints whether a workspace that is away is "filled" or "empty"
//   fill FOLDER            fills it with the parcel on stdin
//   await-refs KNOWN MS GIT-DIR...   prints a digest of the refs once it is not KNOWN
//   choose                 prints the offer of that Order that `launch` would take, if any
//   give                   makes the volumes of an environment on a node its user's
// It starts itself as `enter`, `env`, `drain`, `keep` and `kept`.

#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <filesystem>

#include "base/channel.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/spawn.h"
#include "inside/away.h"
#include "inside/command.h"
#include "inside/keep.h"
#include "inside/keep_launch.h"
#include "inside/ref_watch.h"
#include "inside/serve.h"
#include "inside/user_env.h"
#include "inside/workspace.h"

namespace odh::inside {
namespace {

void idle() {
  block_all_signals();
  sigset_t all;
  sigfillset(&all);
  for (int signal = 0; signal != SIGTERM && signal != SIGINT; ::sigwait(&all, &signal)) {
    while (::waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
}

void drain() {
  while (wait_readable(0, -1) && !read_some(0, 1 << 16).empty()) {
  }
}

template <class T>
T from_input() {
  return wire::decode<T>(read_up_to(0, Channel::kMaxBody));
}

void empty(const std::string& folder) {
  for (const FolderEntry& entry : list_folder(folder)) {
    std::filesystem::remove_all(folder + "/" + entry.name);
  }
}

}  // namespace
}  // namespace odh::inside

int main(int count, char** words) try {
  using namespace odh::inside;
  const odh::Strings args(words + 1, words + count);
  const std::string& role = args.at(0);
  if (role == "serve") {
    serve(odh::contains(args, "--ssh-agent"),
          odh::contains(args, "--sole") ? succeed_last_helper() : std::stop_token());
  }
  if (role == "choose") odh::write_all(1, wanted_offer(from_input<Order>()));
  if (role == "give") give_volumes();
  if (role == "enter") enter(args.at(1), {args.begin() + 2, args.end()});
  if (role == "shell") exec_shell();
  if (role == "launch") return static_cast<int>(launch(from_input<Order>()));
  if (role == "keep") keep(from_input<Charge>(), odh::Fd(3));
  if (role == "kept") become_kept({args.begin() + 1, args.end()});
  if (role == "idle") idle();
  if (role == "env") print_env();
  if (role == "drain") drain();
  if (role == "empty") empty(args.at(1));
  if (role == "settle") std::puts(settle_workspace(args.at(1)) ? "filled" : "empty");
  if (role == "fill") fill_workspace(args.at(1), 0);
  if (role == "await-refs") {
    const int timeout_ms = std::stoi(args.at(2));
    std::puts(await_refs({args.begin() + 3, args.end()}, args.at(1), timeout_ms).c_str());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "odh: %s\n", error.what());
  return 126;
}
