#include "plugin_tool/posix/witness.h"

#include <array>

#include "base/socket.h"

namespace odh::plugin_tool {
namespace {

void serve(const std::stop_token& stop, int listener, const std::string& response) {
  while (!stop.stop_requested()) {
    if (!wait_readable(listener, 20)) continue;
    const Fd client = accept_tcp(listener);
    if (!client || !wait_readable(client.get(), 2000)) continue;
    std::array<char, 4096> request{};
    if (receive_some(client.get(), request) <= 0) continue;
    send_some(client.get(), response);
  }
}

}  // namespace

Witness::Witness(Fd listener, const std::string& body)
    : listener_(std::move(listener)),
      thread_(serve, listener_.get(),
              "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " +
                  std::to_string(body.size()) + "\r\n\r\n" + body) {}

}  // namespace odh::plugin_tool
