#include "plugin_tool/witness.h"

#include <sys/socket.h>

#include <array>

namespace odh::plugin_tool {
namespace {

void serve(const std::stop_token& stop, int listener, const std::string& response) {
  while (!stop.stop_requested()) {
    if (!wait_readable(listener, 20)) continue;
    const Fd client(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
    if (!client || !wait_readable(client.get(), 2000)) continue;
    std::array<char, 4096> request{};
    if (::recv(client.get(), request.data(), request.size(), 0) <= 0) continue;
    ::send(client.get(), response.data(), response.size(), MSG_NOSIGNAL);
  }
}

}  // namespace

Witness::Witness(Fd listener, const std::string& body)
    : listener_(std::move(listener)),
      thread_(serve, listener_.get(),
              "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " +
                  std::to_string(body.size()) + "\r\n\r\n" + body) {}

}  // namespace odh::plugin_tool
