#include "environments/link.h"

#include <array>
#include <future>

#include "base/channel.h"
#include "base/exec.h"
#include "base/poll.h"
#include "environments/helper_mounts.h"
#include "inside/messages.h"

namespace odh::environments {
namespace {

/// Reads until `done` is closed, and keeps only so much. The pipe itself may never end, since a
/// call that was given up still holds it.
std::string start_of(int pipe, int done) {
  constexpr std::size_t kKept = 1000;
  std::string kept;
  for (std::array<Polled, 2> both = {{{pipe}, {done}}}; !both[1].readable;) {
    poll_sockets(both, -1);
    if (!wait_readable(pipe, 0)) continue;
    const std::string more = read_some(pipe, 1 << 16);
    if (more.empty()) break;
    kept.append(more, 0, kKept - kept.size());
  }
  return kept;
}

}  // namespace

Link::Link(const Site& site, const std::string& ssh_agent, bool sole) {
  provide_helper(site.context);
  Pipe to = make_pipe(), from = make_pipe(), errors = make_pipe();
  runtimes::Runtime::Exec exec{{inside::kHelper, "serve"},
                               site.record.made.value().user,
                               to.read.get(),
                               from.write.get(),
                               errors.write.get()};
  if (!ssh_agent.empty()) exec.argv.emplace_back("--ssh-agent");
  if (sole) exec.argv.emplace_back("--sole");
  mux_.emplace(
      inside::Mux::Side::host, std::move(from.read), std::move(to.write),
      [ssh_agent](std::uint32_t) { return ssh_agent.empty() ? Fd() : connect_unix(ssh_agent); });
  // Signals are for the caller's thread.
  const std::uint64_t mask = block_all_signals();
  exec_ = std::jthread([this, exec, runtime = site.own_runtime(), name = site.record.name(),
                        in = std::move(to.read), out = std::move(from.write),
                        errors = std::move(errors)](const std::stop_token& stop) mutable {
    try {
      // Read as it comes, since a full pipe would hold up the link too.
      Pipe done = make_pipe();
      auto said = std::async(std::launch::async, start_of, errors.read.get(), done.read.get());
      {
        const Fd closes_at_the_end = std::move(done.write);
        runtime->exec(name, exec, stop);
      }
      complaint_ = said.get();
    } catch (const std::exception& error) {
      complaint_ = error.what();
    }
    out.reset();
  });
  carrier_ = std::jthread([this](const std::stop_token& stop) {
    try {
      mux_->run(stop);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is over either way.
    }
    over_ = true;
  });
  swap_signal_mask(mask);
}

Link::~Link() {
  // The helper ends its commands when its input does.
  carrier_.request_stop();
  if (carrier_.joinable()) carrier_.join();
}

std::string Link::complaint() {
  // An engine closes the stream just before it explains why.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  exec_.request_stop();
  if (exec_.joinable()) exec_.join();
  return printable(trim(complaint_));
}

std::string link_socket(const Site& site) {
  return site.store() + "/link-" + to_hex(site.record.made.value().container).substr(0, 32);
}

}  // namespace odh::environments
