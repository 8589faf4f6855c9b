#include "runs/networks.h"

#include <arpa/inet.h>
#include <linux/nsfs.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/error.h"

namespace odh::runs {

std::shared_ptr<Network> Network::adopt(Fd space) {
  Fd owner(::ioctl(space.get(), NS_GET_USERNS));
  if (!owner) return nullptr;
  auto network = std::make_shared<Network>();
  network->owner = std::move(owner);
  network->space = std::move(space);
  return network;
}

void finish_listener(int socket, std::uint16_t port) {
  int listens = 0;
  socklen_t size = sizeof listens;
  if (::getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens != 0) return;
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0 ||
      ::listen(socket, SOMAXCONN) < 0) {
    throw_errno("cannot open port " + std::to_string(port) + " inside the sandbox");
  }
}

}  // namespace odh::runs
