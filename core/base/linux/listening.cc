#include "base/listening.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/fd.h"

namespace odh {

bool is_listening(std::uint16_t port) {
  const Fd kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  for (const std::uint8_t family : {AF_INET, AF_INET6}) {
    struct {
      nlmsghdr header;
      inet_diag_req_v2 query;
    } request{{sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP},
              {family, IPPROTO_TCP, 0, 0, 1 << TCP_LISTEN, {.idiag_sport = htons(port)}}};
    nlmsghdr first{};
    if (::send(kernel.get(), &request, sizeof request, 0) > 0 &&
        ::recv(kernel.get(), &first, sizeof first, 0) > 0 &&
        first.nlmsg_type == SOCK_DIAG_BY_FAMILY) {
      return true;
    }
  }
  return false;
}

}  // namespace odh
