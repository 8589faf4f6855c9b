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

#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <shared_mutex>
#include <thread>

#include "base/channel.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/random.h"
#include "base/spawn.h"
#include "inside/away.h"
#include "inside/command.h"
#include "inside/connections.h"
#include "inside/keep.h"
#include "inside/keep_launch.h"
#include "inside/meter.h"
#include "inside/mux.h"
#include "inside/network.h"
#include "inside/ref_watch.h"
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

/// Something in the background would die of SIGPIPE when the link ends.
void keep_reading(const Fd& output) {
  const Process reader = spawn({{own_program(), "drain"}, {}, {output.get()}, true});
  std::thread(wait_for, reader).detach();
}

void drain() {
  while (wait_readable(0, -1) && !read_some(0, 1 << 16).empty()) {
  }
}

[[noreturn]] void serve(bool with_agent, const std::stop_token& stop) {
  ::signal(SIGPIPE, SIG_IGN);
  const std::string agent = "/tmp/odh-ssh-" + to_hex(random_bytes(8));
  const Strings env = with_agent ? Strings{"SSH_AUTH_SOCK=" + agent} : Strings{};
  std::shared_mutex running;
  Connections connections;
  Meter meter;
  const auto serve_one = [&](Mux* mux, std::uint32_t id, Fd stream) noexcept {
    try {
      const Channel channel(std::move(stream));
      channel.send(Ready{});
      const auto first = channel.receive();
      if (!first) return;
      if (first->is<FollowAgent>()) return report_agent(channel);
      if (first->is<Start>()) {
        const std::shared_lock lock(running);
        for (const Fd& held : serve_command(channel, first->as<Start>(), env)) keep_reading(held);
      } else if (first->is<Network>()) {
        channel.send(Network{own_network()});
      } else if (first->is<Measure>()) {
        channel.send(meter.measure(first->as<Measure>().container));
      } else if (Fd socket = connections.serve(channel, *first)) {
        mux->hand_over(id, Fd::copy_of(channel.fd()), std::move(socket), framed(Outcome{}));
      }
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  };
  Mux mux(Mux::Side::container, Fd(0), Fd(1), [&](std::uint32_t id) {
    auto [ours, theirs] = socket_pair();
    std::thread(serve_one, &mux, id, std::move(theirs)).detach();
    return std::move(ours);
  });
  if (with_agent) {
    std::thread([&mux, listener = listen_unix(agent)] {
      while (wait_readable(listener.get(), -1)) {
        if (Fd client = accept_unix(listener.get())) mux.attach(std::move(client));
      }
    }).detach();
  }
  mux.run(stop);
  if (with_agent) std::remove(agent.c_str());
  running.lock();
  std::_Exit(0);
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
