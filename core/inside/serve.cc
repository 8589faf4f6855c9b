#include "inside/serve.h"

#include <csignal>
#include <cstdio>
#include <shared_mutex>
#include <thread>

#include "base/channel.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/random.h"
#include "base/spawn.h"
#include "inside/command.h"
#include "inside/connections.h"
#include "inside/keep.h"
#include "inside/meter.h"
#include "inside/mux.h"
#include "inside/network.h"

namespace odh::inside {
namespace {

/// Something in the background would die of SIGPIPE when the link ends.
void keep_reading(const Fd& output) {
  const Process reader = spawn({{own_program(), "drain"}, {}, {output.get()}, true});
  std::thread(wait_for, reader).detach();
}

}  // namespace

void serve(bool with_agent, const std::stop_token& stop) {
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

}  // namespace odh::inside
