#include "kubernetes/session.h"

#include "common/words.h"

// Each message starts with the number of its channel.
namespace odh::kubernetes {
namespace {

/// The first that can end a program's stdin.
constexpr const char* kProtocol = "v5.channel.k8s.io";
constexpr char kIn = 0, kOut = 1, kErr = 2, kStatus = 3, kResize = 4, kEnd = '\xff';

HttpExchange open(const Cluster& cluster, const Session::Wanted& wanted) {
  std::string path = cluster.path("pods", pod_name(wanted.object)) +
                     "/exec?stdout=1&container=" + wanted.container +
                     (wanted.terminal ? "&tty=1" : "&stderr=1") + (wanted.input ? "&stdin=1" : "");
  for (const std::string& word : wanted.argv) path += "&command=" + url_encoded(word);
  HttpExchange exchange =
      cluster.send({.method = "GET", .path = path, .upgrade = WebSocket::upgrade(kProtocol)},
                   "run a program in the pod");
  require(exchange.header("Sec-WebSocket-Protocol") == kProtocol,
          "the cluster does not run programs over WebSockets. It needs Kubernetes 1.30 or later, "
          "and each proxy before it must pass them on.");
  return exchange;
}

int exit_status(const json::value& status) {
  if (text_of(status, "status") == "Success") return 0;
  for (const json::value& it : items_of(member(member(status, "details"), "causes"))) {
    if (text_of(it, "reason") == "ExitCode") return std::stoi(text_of(it, "message"));
  }
  throw std::runtime_error("cannot run a program in the pod: " + text_of(status, "message"));
}

}  // namespace

Session::Session(const Cluster& cluster, const Wanted& wanted)
    : cluster_(cluster), socket_(open(cluster, wanted)) {}

bool Session::write(std::string_view part, int cancel) {
  return socket_.send(part.empty() ? std::string{kEnd, kIn} : kIn + std::string(part), cancel);
}

void Session::resize(unsigned columns, unsigned rows) {
  socket_.send(kResize + json::serialize(json::object{{"Width", columns}, {"Height", rows}}),
               cluster_.cancel_fd());
}

std::optional<int> Session::finish(const Receiver& receive) {
  std::string status;
  while (const auto message = socket_.receive()) {
    if (message->size() < 2) continue;
    const char channel = message->front();
    const std::string_view bytes = std::string_view(*message).substr(1);
    if ((channel == kOut || channel == kErr) && !receive(channel == kErr, bytes))
      return std::nullopt;
    if (channel != kStatus) continue;
    status += bytes;
    json::error_code incomplete;
    const json::value parsed = json::parse(status, incomplete);
    if (!incomplete) return exit_status(parsed);
  }
  throw cluster_.unreachable("the connection to the pod was lost");
}

}  // namespace odh::kubernetes
