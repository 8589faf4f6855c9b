#include "ports/host_port.h"

#include "egress/tcp.h"

namespace odh::ports {

using egress::StreamPtr;
using egress::Task;

void HostPort::report(const std::string& problem) {
  if (std::exchange(problem_, problem) != problem) changed_();
}

Task<> HostPort::keep_offering() {
  constexpr int kRetryMs = 1000;
  for (;;) {
    try {
      co_await offer();
    } catch (const Error& error) {
      report("in the container, " + std::string(error.what()) + ". odh keeps trying.");
    }
    co_await line_.loop.sleep(kRetryMs);
  }
}

// The host opens every stream and knows where each leads, so a container can name no other port.
Task<> HostPort::offer() {
  const std::string listen = inside::framed(inside::Listen{port_});
  const std::string answer = inside::framed(inside::Answer{port_});
  const StreamPtr listening = co_await line_.open(listen);
  report("");
  for (;;) {
    Line::Share share = co_await line_.share();
    StreamPtr client = co_await line_.open(answer, Line::Patience::endless);
    connections_.add(serve(std::move(client), std::move(share)));
  }
}

Task<> HostPort::serve(StreamPtr answered, Line::Share given) {
  // Locals, so that they go when this ends.
  const Line::Share share = std::move(given);
  const StreamPtr client = std::move(answered);
  StreamPtr server;
  try {
    server = co_await connect_any(line_.loop, egress::localhost_addresses(), port_);
  } catch (const Error&) {
    report("nothing answered on port " + std::to_string(port_) +
           " of the host. Start the service.");
    throw;
  }
  report("");
  co_await line_.relay.join(*client, *server);
}

Json HostPort::describe() const {
  return Json::Object{{"port", port_}, {"problem", or_null(problem_)}};
}

}  // namespace odh::ports
