#include "inside/command.h"

#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>

#include "base/channel.h"
#include "base/clock.h"
#include "base/environment.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/poll.h"
#include "base/socket.h"
#include "base/spawn.h"
#include "devcontainer/variables.h"
#include "inside/messages.h"
#include "inside/user_env.h"

namespace odh::inside {
namespace {

Strings env_for(const Start& start, const Strings& added) {
  Strings env = user_env(start.probe);
  const Environment current = Environment::current();
  const std::map<std::string, std::string> own(current.begin(), current.end());
  for (const Strings* changes : {&start.env, &added}) {
    for (const std::string& change : *changes) {
      const std::string prefix = change.substr(0, change.find('=')) + "=";
      std::erase_if(env, [&](const std::string& entry) { return entry.starts_with(prefix); });
      if (change.starts_with(prefix)) env.push_back(devcontainer::with_container_env(change, own));
    }
  }
  return env;
}

/// A terminal gives a flood in crumbs, and each message wakes every process on the way to the page.
/// Adds what follows within a moment to the `size` bytes in `buffer`, unless they may be an echo.
std::size_t gather(int terminal, std::span<char> buffer, std::size_t size) {
  constexpr std::size_t kLongestEcho = 64;
  constexpr int kMomentMs = 4;
  const std::int64_t deadline = steady_ms() + kMomentMs;
  while (size < buffer.size() && steady_ms() < deadline &&
         wait_readable(terminal, size > kLongestEcho ? 1 : 0)) {
    const ssize_t count = ::read(terminal, buffer.data() + size, buffer.size() - size);
    if (count <= 0) break;
    size += count;
  }
  return size;
}

class Command {
 public:
  Command(const Channel& channel, const Start& start, const Strings& env)
      : channel_(channel), terminal_(start.terminal) {
    std::array<Fd, 3> theirs = start.terminal ? open_terminal(start.size) : open_pipes();
    Strings argv = {own_program(), "enter", start.folder};
    argv.insert(argv.end(), start.argv.begin(), start.argv.end());
    process_ = spawn(
        {argv, env_for(start, env), {theirs[0].get(), theirs[1].get(), theirs[2].get()}, true});
    exited_ = watch_exit(process_);
    for (const Fd& ours : streams_) {
      if (ours) set_nonblocking(ours.get());
    }
  }

  std::vector<Fd> run() {
    const bool watched = follow();
    if (!watched) {
      constexpr int kGraceMs = 1000;
      ::kill(-process_, SIGHUP);
      wait_readable(exited_.get(), kGraceMs);
      ::kill(-process_, SIGKILL);
    }
    const int status = wait_for(process_);
    std::vector<Fd> held;
    for (const int stream : {1, 2}) {
      // More than a pipe holds comes from something else, which may never stop.
      for (int reads = 0; reads < 300 && pass_output(stream);) ++reads;
      if (streams_.at(stream)) held.push_back(std::move(streams_.at(stream)));
    }
    channel_.send(Exit{status});
    return held;
  }

 private:
  std::array<Fd, 3> open_pipes() {
    Pipe in = make_pipe(), out = make_pipe(), err = make_pipe();
    streams_ = {std::move(in.write), std::move(out.read), std::move(err.read)};
    return {std::move(in.read), std::move(out.write), std::move(err.write)};
  }

  std::array<Fd, 3> open_terminal(Resize size) {
    int ours = -1, theirs = -1;
    check(::openpty(&ours, &theirs, nullptr, nullptr, nullptr), "cannot open a terminal");
    streams_ = {Fd(ours), Fd::copy_of(ours), Fd()};
    resize(size);
    return {Fd(theirs), Fd::copy_of(theirs), Fd::copy_of(theirs)};
  }

  void resize(Resize size) const {
    const winsize window{size.rows, size.columns};
    ::ioctl(streams_[1].get(), TIOCSWINSZ, &window);
  }

  /// Until the command has ended. False if the host has gone first.
  bool follow() {
    for (;;) {
      std::array<Polled, 5> polled = {{{input_.empty() ? -1 : streams_[0].get(), false, true},
                                       {streams_[1].get()},
                                       {streams_[2].get()},
                                       {channel_.fd()},
                                       {exited_.get()}}};
      poll_sockets(polled, -1);
      if (polled[4].readable) return true;
      if (polled[0].writable) pass_input();
      for (const int stream : {1, 2}) {
        if (polled.at(stream).readable) pass_output(stream);
      }
      if (polled[3].readable && !obey()) return false;
    }
  }

  bool obey() {
    const auto message = channel_.receive();
    if (!message) return false;
    if (message->is<Signal>()) ::kill(-process_, message->as<Signal>().number);
    if (message->is<Resize>()) resize(message->as<Resize>());
    if (message->is<Input>()) {
      input_ = message->as<Input>().bytes;
      if (input_.empty()) streams_[0].reset();
    }
    return true;
  }

  void pass_input() {
    const ssize_t count = ::write(streams_[0].get(), input_.data(), input_.size());
    if (count < 0 && errno != EAGAIN) input_.clear();
    if (count <= 0) return;
    if (input_.erase(0, count).empty()) channel_.send(Taken{});
  }

  /// False if there was none.
  bool pass_output(int stream) {
    char buffer[60'000];
    Fd& from = streams_.at(stream);
    ssize_t count = from ? ::read(from.get(), buffer, sizeof buffer) : 0;
    if (count > 0 && terminal_) count = static_cast<ssize_t>(gather(from.get(), buffer, count));
    if (count > 0) return channel_.send(Output{stream, std::string(buffer, count)});
    if (count == 0 || errno != EAGAIN) from.reset();
    return false;
  }

  const Channel& channel_;
  const bool terminal_;
  std::array<Fd, 3> streams_;
  Process process_;
  Fd exited_;
  std::string input_;
};

}  // namespace

std::vector<Fd> serve_command(const Channel& channel, const Start& start, const Strings& env) {
  try {
    return Command(channel, start, env).run();
  } catch (const Error& error) {
    channel.send(Output{2, std::string("odh: ") + error.what() + "\n"});
    channel.send(Exit{126});
    return {};
  }
}

void enter(const std::string& folder, const Strings& argv) {
  ::ioctl(0, TIOCSCTTY, 0);
  if (::chdir(folder.c_str()) < 0) throw_errno("cannot enter " + printable(folder));
  exec_command(argv, current_environment_entries(), 0);
}

}  // namespace odh::inside
