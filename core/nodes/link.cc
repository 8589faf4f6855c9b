#include "nodes/link.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <mutex>

#include "base/channel.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/socket.h"
#include "nodes/survey.h"
#include "nodes/unawaited.h"

namespace odh::nodes {
namespace {

/// Longer than keep-alives take, so that a lost link is not taken for a silent engine.
constexpr int kPingMs = 15'000;
constexpr std::size_t kLongestNote = 1 << 16;
/// Notes in the link's folder: the engine's name once it is forwarded, and the last failure.
constexpr const char *kReady = "/ready", *kFailure = "/failure";

/// The logins that were refused to this process, by the link's folder. A node may ban an address
/// whose logins keep failing, and many parts of a server try again by themselves.
class Refusals {
 public:
  void note(const std::string& folder, const std::string& failure) {
    constexpr int kPauseMs = 300'000;
    const bool refused = failure.find("Permission denied (") != std::string::npos ||
                         failure.find("Too many authentication failures") != std::string::npos;
    const std::lock_guard lock(mutex_);
    last_[folder] = {refused ? steady_ms() + kPauseMs : 0, failure};
  }
  /// "" if it is time to try.
  std::string recent(const std::string& folder) {
    const std::lock_guard lock(mutex_);
    const auto& [until_ms, failure] = last_[folder];
    return steady_ms() < until_ms ? failure : "";
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<std::int64_t, std::string>> last_;
};

/// Never destroyed, since an attempt to connect may outlast main.
Refusals& refusals() {
  static auto* const all = new Refusals;
  return *all;
}

bool answers(const std::string& path, const std::stop_token& stop) {
  const Fd socket = connect_unix(path);
  if (!socket) return false;
  const std::stop_callback on_stop(stop, [&] { hang_up(socket.get()); });
  char first = 0;
  return send_some(socket.get(), "GET /_ping HTTP/1.1\r\nHost: engine\r\n\r\n") > 0 &&
         wait_readable(socket.get(), kPingMs) && receive_some(socket.get(), {&first, 1}) > 0;
}

}  // namespace

Link::Link(Node node, const Locations& locations, Environment env)
    : node_(std::move(node)),
      folder_(locations.state_dir + "/nodes/" + node_.id),
      env_(std::move(env)) {}

Fd Link::turn(const std::string& name, const std::stop_token& stop) const {
  make_folders(folder_);
  const std::string path = folder_ + "/" + name;
  Fd file(
      odh::check(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "cannot open " + path));
  while (::flock(file.get(), LOCK_EX | LOCK_NB) < 0) {
    if (errno != EWOULDBLOCK) throw_errno("cannot lock " + path);
    if (stop.stop_requested()) throw Error("cancelled");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return file;
}

std::string Link::ready_engine() const {
  return ssh().master() ? read_file(folder_ + kReady, kLongestNote).value_or("") : "";
}

bool Link::is_open() const {
  return !ready_engine().empty();
}

std::string Link::open(const std::stop_token& stop, bool may_prompt) const {
  if (std::string engine = ready_engine(); !engine.empty()) {
    forget_refusal();
    return engine;
  }
  const FileStamp before = stamp_of(folder_ + kFailure);
  const Fd held = turn("connect.lock", stop);
  if (std::string engine = ready_engine(); !engine.empty()) return engine;
  // Those who waited for an attempt share its failure, or each would wait out a timeout in turn.
  if (!may_prompt && stamp_of(folder_ + kFailure) != before)
    throw Unreachable(node_, read_file(folder_ + kFailure, kLongestNote).value_or(""));
  if (const std::string why = refusals().recent(folder_); !why.empty())
    throw Unreachable(node_, why + " `odh node list` tries again.");
  try {
    return establish(stop, may_prompt, held.get());
  } catch (const Error& error) {
    if (stop.stop_requested()) throw;
    replace_file(folder_ + kFailure, error.what());
    refusals().note(folder_, error.what());
    throw Unreachable(node_, error.what());
  }
}

void Link::forget_refusal() const {
  refusals().note(folder_, "");
}

std::string Link::establish(const std::stop_token& stop, bool may_prompt, int turn) const {
  if (engine_socket().size() >= sizeof(sockaddr_un::sun_path)) {
    throw Error(printable(engine_socket()) +
                " is too long for a socket. Point XDG_STATE_HOME at a shorter path.");
  }
  ::unlink((folder_ + kReady).c_str());
  const Ssh client = ssh(stop);
  try {
    if (!client.master()) client.connect(node_.destination, may_prompt, turn);
  } catch (const Error& error) {
    const std::string said = error.what();
    throw Error(said + (said.ends_with('.') ? "" : ".") + " Check that `ssh " + node_.destination +
                "` works without a prompt.");
  }
  const Survey found = survey(client, node_, env_);
  client.forward("engine", found.socket);
  if (!answers(engine_socket(), stop)) {
    throw Error("its sshd does not forward " + printable(found.socket) +
                ". Set AllowStreamLocalForwarding and AllowTcpForwarding to yes there, and do not "
                "restrict the key's forwarding.");
  }
  replace_file(folder_ + kReady, found.engine);
  return found.engine;
}

void Link::check(const std::stop_token& stop) const {
  if (answers(engine_socket(), stop)) return;
  if (stop.stop_requested()) throw Error("cancelled");
  // So the next call looks for the engine again.
  ::unlink((folder_ + kReady).c_str());
  throw Unreachable(node_, "the connection to its engine was lost");
}

void Link::discard() const {
  const Fd held = turn("connect.lock", {});
  ssh().disconnect();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void require_answer(const Node& node, const Locations& locations, const Environment& env,
                    int timeout_ms) {
  if (node.is_cluster()) return;
  auto answer = unawaited([link = Link(node, locations, env)] {
    link.open();
    link.check();
  });
  if (answer.wait_for(std::chrono::milliseconds(timeout_ms)) == std::future_status::timeout)
    throw Unreachable(node, "it has not answered yet");
  answer.get();
}

}  // namespace odh::nodes
