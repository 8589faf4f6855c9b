#include "shim/roles.h"

#include <cstdio>

#include "base/channel.h"
#include "base/files.h"
#include "base/windows/named_pipe.h"
#include "protocol/messages.h"
#include "shim/windows/command.h"

namespace odh::shim {
namespace {

using namespace protocol;

/// Ctrl-Break is the one key that can be sent to the command alone. Some programs do not take it
/// for an end, so they are killed a moment later.
int interrupt(const Child& command, int signal) {
  if (::GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, ::GetProcessId(command.handle()))) {
    if (const auto status = command.wait(kGraceMs / 2)) return *status;
  }
  return 128 + signal;
}

int supervise(const Channel& runner, Child& command) {
  constexpr int kLookAgainMs = 25;
  const Job job;
  job.adopt(command.handle());  // If the backend's job forbids this one, it does the same work.
  command.resume();
  std::optional<int> status;
  while (!(status = command.wait(kLookAgainMs))) {
    if (!wait_readable(runner.fd(), 0)) continue;
    const std::optional<Message> message = runner.receive();
    status = message ? interrupt(command, message->as<Signal>().number) : kKilled;
    break;
  }
  ::TerminateProcess(command.handle(), kKilled);
  job.end(kKilled);
  return *status;
}

void join(const std::string& folder) {
  const auto text = read_file(folder + "/" + Invitation::kFile, 1 << 16);
  if (!text) throw Error("the shim cannot read its invitation in " + printable(folder));
  const auto invitation = wire::decode<Invitation>(*text);
  std::vector<Fd> streams;
  for (const std::string& name : invitation.pipes) {
    // Programs expect their streams not to be overlapped.
    streams.push_back(open_pipe(name, streams.empty() ? FILE_FLAG_OVERLAPPED : 0));
    if (!streams.back()) throw_last_error("the shim cannot reach `odh run`");
  }
  const Channel runner(std::move(streams.at(0)));
  streams.erase(streams.begin());
  write_pipe(runner.fd(), invitation.secret);
  const std::optional<Message> message = runner.receive();
  if (!message || !message->is<ShimStart>()) throw Error("`odh run` did not answer the shim");

  const auto start = message->as<ShimStart>();
  if (!::SetCurrentDirectoryW(widen(start.cwd).c_str()))
    throw_last_error("cannot enter " + printable(start.cwd));
  runner.send(Ready{});
  const auto command = make_command({start.argv, start.environment(), numbers_of(streams)},
                                    start.cwd, CREATE_NEW_PROCESS_GROUP);
  streams.clear();
  const int* failure = std::get_if<int>(&command);
  runner.send(
      Exited{.status = failure != nullptr ? *failure : supervise(runner, *std::get<0>(command))});
}

}  // namespace

void play_role(const Strings& args) {
  if (args == Strings{"check"}) {
    std::puts("started");
  } else if (args.size() == 2 && args[0] == "join") {
    join(args[1]);
  } else {
    throw Error("odh-shim is for `odh run` to start");
  }
}

}  // namespace odh::shim
