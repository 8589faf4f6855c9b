#include "ports/forward.h"

#include "egress/tcp.h"
#include "http/loopback.h"
#include "ports/conversation.h"

namespace odh::ports {

void Forward::listen(const std::vector<std::uint16_t>& candidates) {
  if (local_ != 0 || !wish.problem.empty()) return;
  problem_ = "port " + std::to_string(wish.port) + " is kept for odh or for a service of yours";
  for (const std::uint16_t candidate : candidates) {
    try {
      http::Loopback loopback = http::Loopback::listen(candidate);
      for (Fd& listener : loopback.listeners) {
        listeners_.add(
            accept_all(line_.loop, std::move(listener), [this](egress::StreamPtr client) {
              if (!line_.is_crowded()) connections_.add(serve(std::move(client)));
            }));
      }
      local_ = loopback.port;
      return problem_.clear();
    } catch (const SystemError& error) {
      listeners_ = {};
      problem_ = error.what();
    }
  }
  problem_ += wish.exact ? ". Free it, or remove requireLocalPort and rebuild." : ". Use another.";
}

void Forward::close() {
  listeners_ = {};
  connections_ = {};
  local_ = 0;
}

egress::Task<> Forward::serve(egress::StreamPtr accepted) {
  const egress::StreamPtr client = std::move(accepted);  // A local, so that it closes at the end.
  co_await while_connected(*client, pass_on(*client));
}

egress::Task<> Forward::pass_on(egress::Stream& client) {
  const Line::Share share = co_await line_.share();
  const std::string request = inside::framed(inside::Dial{wish.host, wish.port});
  egress::StreamPtr server;
  std::string failure;
  try {
    server = co_await line_.open(request);
  } catch (const Error& error) {
    failure = std::string(error.what()) + ". Start the app, and try again.";
  }
  if (!server) co_return co_await turn_away(client, failure);
  Conversation conversation(line_.relay, client, *server, [this](const std::string& problem) {
    if (std::exchange(problem_, problem) != problem) changed_();
  });
  co_await conversation.run();
}

Json Forward::describe() const {
  const std::string site = wish.https ? "https://" + std::string(kTlsName) : "http://localhost";
  return Json::Object{{"port", wish.port},
                      {"host", wish.host.empty() ? "localhost" : wish.host},
                      {"label", wish.label},
                      {"local", local_ != 0 ? local_ : Json()},
                      {"url", local_ != 0 ? site + ":" + std::to_string(local_) + "/" : Json()},
                      {"problem", or_null(problem_)}};
}

}  // namespace odh::ports
