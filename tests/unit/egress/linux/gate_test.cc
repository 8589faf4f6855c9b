#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "base/files.h"
#include "egress/fixture.h"

namespace odh::egress::test {
namespace {

using Gates = ProxyTest;

/// The sandbox's end of Gate::expose.
class Inside {
 public:
  Fd dialer() {
    int ends[2];
    ::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
    socket_.emplace(Fd(ends[0]));
    return Fd(ends[1]);
  }
  /// Answers one request with `carried`, or with nothing for -1. Returns the port asked for.
  std::uint16_t answer(int carried) const {
    std::uint16_t port = 0;
    socket_->read(sizeof port).copy(reinterpret_cast<char*>(&port), sizeof port);
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof carried)] = {};
    const cmsghdr header{CMSG_LEN(sizeof carried), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(control, &header, sizeof header);
    std::memcpy(control + CMSG_LEN(0), &carried, sizeof carried);
    const msghdr message{nullptr, 0, &data, 1, control, carried < 0 ? 0 : sizeof control, 0};
    ::sendmsg(socket_->fd(), &message, 0);
    return port;
  }

 private:
  std::optional<Peer> socket_;
};

TEST_F(Gates, LeaveNoDescriptorOpen) {
  open_gate();
  const std::size_t before = list_folder("/proc/self/fd").size();
  {
    const Peer idle = client(), peer = client(connect(origin.at())), server = origin.accept();
    peer.head();
    gate.reset();
    for (const Peer* end : {&idle, &peer, &server}) EXPECT_EQ(end->rest(), "");
  }
  const std::size_t pooled_pipe = 2;
  EXPECT_LE(list_folder("/proc/self/fd").size(), before + pooled_pipe);
}

TEST_F(Gates, RestWhileDescriptorsAreUsedUpAndThenGoOn) {
  gate = open_gate();
  const Endpoint remote = Endpoint::loopback_v4(serve(*gate));
  const Peer peer(tcp_socket_for(remote));
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{0, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &none);
  start_connecting(peer.fd(), remote);
  peer.send(connect(origin.at()));
  const std::clock_t processor_time = std::clock();
  ::usleep(300'000);
  EXPECT_LT(std::clock() - processor_time, CLOCKS_PER_SEC / 20);
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_THAT(peer.head(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Gates, ShareAnExposedPortUntilTheLastEnds) {
  const std::uint16_t port = Listener().port;
  settings.expose_ports = {port};
  Inside older, newer;
  gate = open_gate();
  auto second = open_gate();
  EXPECT_THAT(gate->expose(older.dialer()), IsEmpty());
  EXPECT_THAT(second->expose(newer.dialer()), IsEmpty());

  const Peer visitor = Peer::to(port);
  EXPECT_EQ(newer.answer(-1), port);
  older.answer(Peer::to(origin.port).fd());
  const Peer server = origin.accept();
  second.reset();
  expect_joined(visitor, server);

  const Peer unlucky = Peer::to(port);
  older.answer(-1);
  EXPECT_EQ(unlucky.rest(), "");
  gate.reset();
  EXPECT_EQ(visitor.rest(), "");
  EXPECT_THROW(Peer::to(port), SystemError);
}

TEST_F(Gates, SayWhichPortsTheyCannotExpose) {
  const std::uint16_t odh = Listener().port;
  settings.expose_ports = {origin.port, odh};
  gate_options.forbidden_ports = {odh};
  EXPECT_THAT(open_gate()->expose(Inside().dialer()),
              ElementsAre(HasSubstr("in use"), HasSubstr("odh's own")));
}

}  // namespace
}  // namespace odh::egress::test
