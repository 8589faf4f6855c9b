#include "runner/server_news.h"

namespace odh::runner {
namespace {

using namespace protocol;

void on_server_message(const Message& message, const Channel* guard) {
  if (message.is<Notice>()) say(message.as<Notice>().text);
  if (message.is<Refusal>()) say(message.as<Refusal>().reason);
  if (guard != nullptr && (message.is<Hide>() || message.is<EndScope>())) relay(message, *guard);
}

}  // namespace

void relay(const Message& message, const Channel& to) {
  to.send_raw(message.type, message.body, numbers_of(message.fds));
}

News hear_server(const Channel& server, Outcome& outcome, const Channel* guard) {
  const std::optional<Message> message = server.receive();
  if (message) {
    on_server_message(*message, guard);
  } else {
    outcome.add({"host", "every host", "odh's server stopped during the run (built in)",
                 "Run the command again."});
  }
  if (!message) return News::server_gone;
  return message->is<EndScope>() ? News::scope_ended : News::other;
}

void record(const Channel& server, Outcome& outcome, const Channel* guard) {
  constexpr int kPatienceMs = 10'000;
  if (!server.send(outcome.exit)) return;
  while (wait_readable(server.fd(), kPatienceMs)) {
    const std::optional<Message> message = server.receive();
    if (!message) return;
    on_server_message(*message, guard);
    if (!message->is<Recorded>()) continue;
    const auto recorded = message->as<Recorded>();
    for (const Denial& denial : recorded.denials) outcome.add(denial);
    if (!recorded.setup_failure.empty()) {
      outcome.exit = {"setup_failed", kSetupFailed};
      outcome.error = recorded.setup_failure;
      say(outcome.error);
    }
    if (outcome.exit.lingers) guard->send(Handover{}, {server.fd()});
    return;
  }
}

}  // namespace odh::runner
