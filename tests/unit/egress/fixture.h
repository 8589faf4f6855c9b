#pragma once

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "egress/proxy.h"

namespace odh::egress::test {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

inline Address ip(std::string_view text) {
  return Address::parse(text).value();
}

inline config::Entries entries(const Strings& values) {
  config::Entries list;
  for (const std::string& value : values) list.push_back({value, "odh.json:3"});
  return list;
}

/// One end of a connection. It blocks, and gives up after ten seconds.
class Peer {
 public:
  explicit Peer(Fd socket) : socket_(std::move(socket)) {
    const timeval patience{10, 0};
    ::setsockopt(fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  }
  static Peer to(std::uint16_t port) {
    const SocketAddress remote(ip("127.0.0.1"), port);
    Peer peer(remote.new_socket());
    check(::connect(peer.fd(), remote.get(), remote.size()), "cannot connect");
    return peer;
  }

  int fd() const { return socket_.get(); }
  void send(std::string_view bytes) const {
    ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  void end() const { ::shutdown(fd(), SHUT_WR); }
  std::string read(std::size_t size) const { return read_up_to(fd(), size); }
  std::string rest() const { return read(SIZE_MAX); }
  std::string head() const {
    std::string text;
    while (!text.ends_with("\r\n\r\n")) {
      const std::string byte = read(1);
      if (byte.empty()) break;
      text += byte;
    }
    return text;
  }

 private:
  Fd socket_;
};

/// A loopback server whose part the test plays.
struct Listener {
  explicit Listener(std::string_view address = "127.0.0.1") : socket(listen_tcp(ip(address), 0)) {
    sockaddr_in6 local{};
    socklen_t size = sizeof local;
    ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&local), &size);
    port = ntohs(local.sin6_port);
  }
  Peer accept() const {
    if (!wait_readable(socket.get(), 10'000)) throw Error("nobody connected");
    return Peer(Fd(::accept(socket.get(), nullptr, nullptr)));
  }
  bool untouched() const { return !wait_readable(socket.get(), 0); }
  std::string at(const std::string& host = "127.0.0.1") const {
    return host + ":" + std::to_string(port);
  }

  Fd socket;
  std::uint16_t port = 0;
};

template <class T>
class Record {
 public:
  void add(T item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
  }
  std::vector<T> all() const {
    const std::lock_guard lock(mutex_);
    return items_;
  }
  T await(std::size_t index) const {
    for (int i = 0; i < 10'000 && all().size() <= index; ++i) ::usleep(1000);
    return all().at(index);
  }

 private:
  mutable std::mutex mutex_;
  std::vector<T> items_;
};

/// A proxy with one gate, which allows `origin`. Every name resolves to 127.0.0.1 without DNS.
class ProxyTest : public ::testing::Test {
 protected:
  ProxyTest() {
    settings.domains = entries({origin.at()});
    gate_options.on_denial = [this](const Denial& denial) { denials.add(denial); };
    proxy_options.look_up = [this](const std::string& name) {
      looked_up.add(name);
      return Addresses{ip("127.0.0.1")};
    };
  }

  std::unique_ptr<Gate> open_gate() {
    if (!proxy) proxy.emplace(proxy_options);
    gate_options.settings = std::make_shared<config::Sandbox>(settings);
    return proxy->open(gate_options);
  }
  static std::uint16_t serve(Gate& served) {
    Listener listener;
    served.serve_proxy(std::move(listener.socket));
    return listener.port;
  }
  /// A client of the gate, which opens with the settings as they are at the first call.
  Peer client(std::string_view first_words = "") {
    if (!gate) port_ = serve(*(gate = open_gate()));
    Peer peer = Peer::to(port_);
    peer.send(first_words);
    return peer;
  }
  static std::string connect(const std::string& target) {
    return "CONNECT " + target + " HTTP/1.1\r\n\r\n";
  }
  static std::string get(const std::string& target, const std::string& fields = "") {
    return "GET http://" + target + "/ HTTP/1.1\r\n" + fields + "\r\n";
  }
  static void expect_joined(const Peer& a, const Peer& b) {
    a.send("ping");
    EXPECT_EQ(b.read(4), "ping");
    b.send("pong");
    EXPECT_EQ(a.read(4), "pong");
  }

  Listener origin, other;
  config::Sandbox settings;
  GateOptions gate_options;
  ProxyOptions proxy_options;
  Record<Denial> denials;
  Record<std::string> looked_up;
  std::optional<Proxy> proxy;
  std::unique_ptr<Gate> gate;

 private:
  std::uint16_t port_ = 0;
};

}  // namespace odh::egress::test
