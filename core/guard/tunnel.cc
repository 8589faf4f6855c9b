#include "guard/tunnel.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "base/error.h"
#include "guard/loopback.h"

namespace odh::guard {
namespace {

void copy(int from, int to) {
  char buffer[65536];
  try {
    for (ssize_t size = 0; (size = ::read(from, buffer, sizeof buffer)) > 0;) {
      write_all(to, {buffer, static_cast<std::size_t>(size)});
    }
  } catch (const SystemError&) {  // NOLINT(bugprone-empty-catch): the other end has closed.
  }
}

}  // namespace

int tunnel(std::uint16_t proxy_port, const std::string& host, const std::string& port) {
  const Fd proxy = connect_loopback(proxy_port);
  if (!proxy) throw Error("the sandbox has no network, because odh's server has stopped");
  ::fcntl(proxy.get(), F_SETFL, 0);
  const std::string target =
      printable((host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port);
  write_all(proxy.get(), "CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n\r\n");
  std::string head;
  for (char c = 0; !head.ends_with("\r\n\r\n") && ::read(proxy.get(), &c, 1) == 1;) head += c;
  if (!head.starts_with("HTTP/1.1 200")) {
    copy(proxy.get(), STDERR_FILENO);
    return 1;
  }
  std::thread([socket = proxy.get()] {
    copy(STDIN_FILENO, socket);
    ::shutdown(socket, SHUT_WR);
  }).detach();
  copy(proxy.get(), STDOUT_FILENO);
  return 0;
}

}  // namespace odh::guard
