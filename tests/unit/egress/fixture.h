#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "egress/proxy.h"
#include "peer.h"

namespace odh::egress::test {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::Peer;
using ::testing::StartsWith;

inline Address ip(std::string_view text) {
  return Address::parse(text).value();
}

inline config::Entries entries(const Strings& values) {
  config::Entries list;
  for (const std::string& value : values) list.push_back({value, "odh.json:3"});
  return list;
}

/// A loopback server whose part the test plays.
struct Listener {
  explicit Listener(std::string_view address = "127.0.0.1")
      : socket(listen_tcp({ip(address).bytes, 0})) {
    port = local_port(socket.get());
  }
  Peer accept() const {
    if (!poll_socket({socket.get()}, testing::kPatienceMs)) throw Error("nobody connected");
    return Peer(accept_tcp(socket.get()));
  }
  bool untouched() const { return !poll_socket({socket.get()}, 0); }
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
    for (int i = 0; i < 10'000 && all().size() <= index; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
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
