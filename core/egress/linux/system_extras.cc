#include "egress/system_extras.h"

#include <csignal>
#include <cstring>

#include "base/socket_calls.h"

namespace odh::egress {

void shield_from_signals() {
  sigset_t all;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

void stop_pacing(int socket) {
  constexpr std::string_view kAlwaysAvailable = "reno";
  ::setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, kAlwaysAvailable.data(),
               kAlwaysAvailable.size());
}

std::ptrdiff_t receive_descriptor(int socket, Fd& carried) {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))];
  msghdr message{nullptr, 0, &data, 1, control, CMSG_LEN(sizeof(int)), 0};
  const ssize_t count = ::recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
  const cmsghdr* part = count >= 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (part && part->cmsg_type == SCM_RIGHTS && part->cmsg_len == CMSG_LEN(sizeof(int))) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(part), sizeof number);
    carried.reset(number);
  }
  return count;
}

}  // namespace odh::egress
