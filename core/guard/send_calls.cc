#include "guard/send_calls.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "guard/socket_calls.h"

namespace odh::guard {
namespace {

/// More than any datagram. A stream reports a short send, and its caller goes on from there.
constexpr std::size_t kMaxPayload = 16 << 20;
constexpr std::size_t kMaxControl = 128 << 10;

/// The guard's copy of one message.
struct Outgoing {
  Destination to;
  std::string payload, control;
  std::vector<Fd> passed;

  void append(const Call& call, std::uint64_t address, std::size_t size) {
    payload += call.read(address, std::min(size, kMaxPayload - payload.size()));
  }
};

/// Swaps the caller's descriptor numbers and process id for the guard's.
void translate_control(Context& context, Outgoing& message) {
  char* const end = message.control.data() + message.control.size();
  for (char* at = message.control.data(); end - at >= std::ptrdiff_t{sizeof(cmsghdr)};) {
    auto* part = reinterpret_cast<cmsghdr*>(at);
    if (part->cmsg_len < sizeof(cmsghdr) || part->cmsg_len > std::size_t(end - at)) {
      throw Errno{EINVAL};
    }
    const std::size_t size = part->cmsg_len - CMSG_LEN(0);
    if (part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_RIGHTS) {
      for (int& fd : std::span(reinterpret_cast<int*>(CMSG_DATA(part)), size / sizeof(int))) {
        fd = message.passed.emplace_back(context.caller.borrow(fd)).get();
      }
    } else if (part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_CREDENTIALS &&
               size == sizeof(ucred)) {
      reinterpret_cast<ucred*>(CMSG_DATA(part))->pid = ::getpid();
    }
    at += CMSG_ALIGN(part->cmsg_len);
  }
}

/// Whether the kernel may run the call itself, since Landlock judges it rightly.
bool needs_no_guard(const Context& context, const Destination& to) {
  return context.features.landlock_sockets() && !to.socket_file;
}

/// Nothing if the message needs no guard.
std::optional<Outgoing> copy_message(Context& context, const Call& call, std::uint64_t address) {
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); };
  msghdr header{};
  call.read(address, &header, sizeof header);
  if (header.msg_iovlen > IOV_MAX) throw Errno{EMSGSIZE};
  if (header.msg_controllen > kMaxControl) throw Errno{ENOBUFS};
  Outgoing message;
  if (header.msg_name != nullptr) {
    const int size = std::min<int>(header.msg_namelen, sizeof(sockaddr_storage));
    message.to = destination(context, call, number(header.msg_name), size);
  }
  if (needs_no_guard(context, message.to)) return std::nullopt;
  std::vector<iovec> pieces(header.msg_iovlen);
  call.read(number(header.msg_iov), pieces.data(), pieces.size() * sizeof(iovec));
  for (const iovec& piece : pieces) message.append(call, number(piece.iov_base), piece.iov_len);
  message.control = call.read(number(header.msg_control), header.msg_controllen);
  translate_control(context, message);
  return message;
}

/// `sent` turns the number of bytes sent into the call's result.
Reply send(Context& context, const Call& call, std::optional<Outgoing> copy, int flags,
           const std::function<std::int64_t(ssize_t)>& sent = std::identity()) {
  if (!copy) return Reply::proceed();
  auto socket = std::make_shared<Fd>(context.caller.borrow(call.int_arg(0)));
  auto message = std::make_shared<Outgoing>(std::move(*copy));
  // Settled here, since the command can change the socket's own flag at any moment.
  if ((::fcntl(socket->get(), F_GETFL) & O_NONBLOCK) != 0) flags |= MSG_DONTWAIT;
  const auto work = [=, process = context.caller.process(), thread = call.thread()] {
    iovec payload{message->payload.data(), message->payload.size()};
    std::string& address = message->to.address;
    const msghdr header{address.empty() ? nullptr : address.data(),
                        socklen_t(address.size()),
                        &payload,
                        1,
                        message->control.data(),
                        message->control.size(),
                        0};
    // The copy is freed on return, so the kernel must not send from it later.
    const ssize_t count = ::sendmsg(socket->get(), &header, (flags & ~MSG_ZEROCOPY) | MSG_NOSIGNAL);
    Reply reply = Reply::of(count < 0 ? count : sent(count));
    if (reply.value == -EPIPE && (flags & MSG_NOSIGNAL) == 0) {
      reply.afterwards = [=] { ::syscall(SYS_tgkill, process, thread, SIGPIPE); };
    }
    return reply;
  };
  return (flags & MSG_DONTWAIT) == 0 ? Reply::after_waiting(work) : work();
}

}  // namespace

Reply send_to(Context& context, const Call& call) {
  Outgoing message{destination(context, call, call.arg(4), call.int_arg(5))};
  if (needs_no_guard(context, message.to)) return Reply::proceed();
  message.append(call, call.arg(1), call.arg(2));
  return send(context, call, std::move(message), call.int_arg(3));
}

Reply send_message(Context& context, const Call& call) {
  return send(context, call, copy_message(context, call, call.arg(1)), call.int_arg(2));
}

Reply send_messages(Context& context, const Call& call) {
  if (call.int_arg(2) == 0) return {};
  // Sending only the first is within the call's contract.
  return send(context, call, copy_message(context, call, call.arg(1)), call.int_arg(3),
              [call](ssize_t count) {
                const auto length = static_cast<unsigned>(count);
                call.write(call.arg(1) + offsetof(mmsghdr, msg_len), &length, sizeof length);
                return 1;
              });
}

}  // namespace odh::guard
