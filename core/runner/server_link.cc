#include "runner/server_link.h"

#include "base/file_lock.h"
#include "base/files.h"
#include "base/spawn.h"
#include "protocol/rendezvous.h"

namespace odh::runner {
namespace {

std::optional<Answer> ask(Fd socket, const protocol::Request& request, bool may_pass_over = false) {
  constexpr int kAwakeMs = 1500;
  if (!socket) return std::nullopt;
  Channel server(std::move(socket));
  // A server that cannot start says why without reading, so a failure to send proves nothing.
  server.send(protocol::Hello{protocol::identity()});
  server.send(request);
  // Ctrl-Z in the server's terminal must not hang every command.
  if (may_pass_over && !wait_readable(server.fd(), kAwakeMs)) return std::nullopt;
  Launched guessed;
  std::optional<Message> reply = await_reply(server, guessed);
  if (!reply) return std::nullopt;
  return Answer{std::move(server), std::move(*reply), std::move(guessed)};
}

Fd start_private_server(const protocol::Request& request) {
  auto [ours, theirs] = socket_pair();
  spawn(
      {.argv = {Install::current().libexec_dir() + "/odh-core" + kProgramSuffix, "private-server"},
       .env = request.env,
       .fds = {-1, -1, -1, theirs.get()},
       .new_session = true});
  return std::move(ours);
}

}  // namespace

std::optional<Message> await_reply(const Channel& server, Launched& guessed) {
  constexpr int kPatienceMs = 120'000;  // The first search of a very large workspace is slow.
  for (;;) {
    if (!wait_readable(server.fd(), kPatienceMs)) {
      throw Error("odh's server did not answer within two minutes. Restart it.");
    }
    std::optional<Message> reply = server.receive();
    if (!reply || reply->is<protocol::Plan>() || reply->is<protocol::Refusal>()) return reply;
    if (reply->is<protocol::Guess>()) guessed = {reply->as<protocol::Guess>().launcher, reply->fds};
  }
}

Answer ask_server(const protocol::Request& request) {
  if (!request.agent.empty()) {
    if (auto answer = ask(connect_unix(request.agent), request)) return std::move(*answer);
    throw Error("this agent's odh server has gone, or odh was replaced. Restart the agent.");
  }
  const Locations locations = Locations::from(Environment(request.env));
  std::optional<LockFile> lock;
  if (!request.scope.empty()) {
    const std::string socket = protocol::scope_socket(locations, request.scope);
    if (auto answer = ask(connect_unix(socket), request)) return std::move(*answer);
    // Of several first runs, only one may start the scope.
    make_folders(locations.state_dir);
    const auto byte = static_cast<std::int64_t>(std::hash<std::string>()(request.scope) >> 2);
    lock.emplace(locations.state_dir + "/scopes.lock").lock(byte);
    if (auto answer = ask(connect_unix(socket), request)) return std::move(*answer);
    if (connect_unix(socket)) {
      throw Error("the scope " + request.scope +
                  " belongs to another build of odh. End it with: odh scope end " + request.scope);
    }
  }
  if (auto answer = ask(connect_unix(locations.control_socket()), request, true))
    return std::move(*answer);
  if (auto answer = ask(start_private_server(request), request)) return std::move(*answer);
  throw Error("odh's server ended before it answered. Run `odh doctor` to see why.");
}

}  // namespace odh::runner
