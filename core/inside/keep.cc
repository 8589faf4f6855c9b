#include "inside/keep.h"

#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/clock.h"
#include "base/environment.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/poll.h"
#include "base/random.h"
#include "base/socket.h"
#include "base/spawn.h"

namespace odh::inside {
namespace {

constexpr int kFirstPauseMs = 250, kLongestPauseMs = 60'000, kSteadyMs = 30'000;

/// OpenCode 1 accepts connections a little before it serves, and never answers those.
bool answers(std::uint16_t port) try {
  constexpr int kPatienceMs = 500;
  const Fd socket = connect_tcp(Endpoint::loopback_v4(port), kPatienceMs);
  send_some(socket.get(), "GET /api/info HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  return wait_readable(socket.get(), kPatienceMs) && peek_byte(socket.get()) > 0;
} catch (const SystemError&) {
  return false;
}

class Keeper {
 public:
  Keeper(const Charge& charge, int listener)
      : charge_(charge), status_(charge.status), listener_(listener) {}

  void run() {
    while (charge_.program.empty() && !dismissed_) attend(-1);
    for (int pause_ms = kFirstPauseMs; !dismissed_;) {
      const std::int64_t began = steady_ms();
      const std::string outcome = run_once();
      if (steady_ms() - began > kSteadyMs) pause_ms = kFirstPauseMs;
      if (!dismissed_) announce("failed", outcome);
      for (const std::int64_t until = steady_ms() + pause_ms; !dismissed_ && steady_ms() < until;)
        attend(static_cast<int>(std::max<std::int64_t>(until - steady_ms(), 0)));
      pause_ms = std::min(2 * pause_ms, kLongestPauseMs);
    }
  }

 private:
  /// Says how it ended.
  std::string run_once() try {
    constexpr int kProbeMs = 50, kGraceMs = 3000;
    const Process child = start();
    const Fd exited = watch_exit(child);
    announce("starting", "");
    while (!dismissed_ && !wait_readable(exited.get(), 0)) {
      attend(status_.state == "starting" ? kProbeMs : -1, exited.get());
      if (status_.state == "starting" && answers(status_.port)) announce("listening", "");
    }
    ::kill(-child, SIGTERM);
    wait_readable(exited.get(), kGraceMs);
    ::kill(-child, SIGKILL);
    const int status = wait_for(child);
    if (output_ && wait_readable(output_.get(), 0)) take_output();
    output_.reset();
    return "OpenCode ended with status " + std::to_string(status) + ", and will be started again" +
           (trim(printed_).empty() ? "." : ". It said: " + std::string(trim(printed_)));
  } catch (const Error& error) {
    return error.what();
  }

  Process start() {
    status_.port = local_port(listen_tcp(Endpoint::loopback_v4(0)).get());
    status_.password = to_hex(random_bytes(24));
    Environment env(charge_.env);
    env.set("OPENCODE_SERVER_USERNAME", "opencode");
    for (const char* name : {"OPENCODE_SERVER_PASSWORD", "OPENCODE_PASSWORD"})
      env.set(name, status_.password);
    Pipe output = make_pipe();
    output_ = std::move(output.read);
    printed_.clear();
    return spawn({{own_program(), "kept", charge_.program, "serve", "--hostname", "127.0.0.1",
                   "--port", std::to_string(status_.port)},
                  env.entries(),
                  {-1, output.write.get(), output.write.get()},
                  true});
  }

  void take_output() {
    constexpr std::size_t kKept = 600;
    const std::string more = read_some(output_.get(), 1 << 16);
    if (more.empty()) output_.reset();
    printed_ += more;
    printed_.erase(0, printed_.size() - std::min(printed_.size(), kKept));
  }

  /// Waits for anything to happen, `also` included, and deals with the rest.
  void attend(int timeout_ms, int also = -1) {
    std::vector<Polled> polled = {{listener_}, {output_.get()}, {also}};
    for (const Channel& follower : followers_) polled.push_back({follower.fd()});
    poll_sockets(polled, timeout_ms);
    for (std::size_t at = followers_.size(); at-- > 0;) {
      if (!polled[3 + at].readable) continue;
      if (followers_[at].receive()) {
        dismissed_ = true;
      } else {
        followers_.erase(followers_.begin() + static_cast<std::ptrdiff_t>(at));
      }
    }
    if (polled[1].readable) take_output();
    if (Fd follower = polled[0].readable ? accept_unix(listener_) : Fd()) {
      set_nonblocking(follower.get());
      followers_.emplace_back(std::move(follower)).send(status_);
    }
  }

  void announce(const char* state, const std::string& detail) {
    status_.state = state;
    status_.detail = detail;
    std::erase_if(followers_, [&](const Channel& follower) { return !follower.send(status_); });
  }

  const Charge& charge_;
  AgentStatus status_;
  const int listener_;
  std::vector<Channel> followers_;
  Fd output_;
  std::string printed_;
  bool dismissed_ = false;
};

}  // namespace

std::string keeper_socket() {
  return std::string(kAgentFolder) + "/keeper.sock";
}

void keep(const Charge& charge, const Fd& listener) {
  Keeper(charge, listener.get()).run();
}

void become_kept(const Strings& argv) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  exec_command(argv, current_environment_entries(), 0);
}

void report_agent(const Channel& host) {
  constexpr int kLookAgainMs = 250;
  for (bool said_off = false;;) {
    const Channel keeper(connect_unix(keeper_socket()));
    if (!keeper && !std::exchange(said_off, true)) host.send(AgentStatus{});
    while (keeper && wait_any_readable(std::array{keeper.fd(), host.fd()}, -1) == 1) {
      const auto status = keeper.receive();
      if (!status) break;
      host.send_raw(status->type, status->body, {});
      said_off = false;
    }
    if (wait_readable(host.fd(), kLookAgainMs)) return;
  }
}

}  // namespace odh::inside
