#pragma once

#include <gmock/gmock.h>

#include <atomic>

#include "base/socket.h"
#include "gateway/gateway.h"
#include "http/server.h"
#include "peer.h"

namespace odh::gateway {

using testing::Peer;

/// A real server with a gateway. The test plays both the browser and the container.
class GatewayTest : public ::testing::Test {
 protected:
  GatewayTest() {
    http::Loopback loopback = http::Loopback::listen(0);
    secrets = {"first", loopback.port};
    gateway.emplace(
        secrets.port, [this] { return token.load(); },
        [this](const std::string& environment) -> Dialled {
          if (environment == down) throw Error("it is <b>starting");
          return {connect_tcp(Endpoint::loopback_v4(local_port(listener.get())), 1000),
                  "Basic inner", "/work/session"};
        });
    server.emplace(
        std::move(loopback), [](const http::Request&) { return http::Response{421}; },
        http::Fields{}, std::bind_front(&Gateway::divert, &*gateway));
  }

  std::string host(const std::string& environment) const {
    return environment + ".localhost:" + std::to_string(secrets.port);
  }
  std::string cookie(const std::string& environment) const {
    return "Cookie: " + secrets.environment_cookie_name() + "=" +
           secrets.environment_cookie(environment) + "\r\n";
  }
  std::string head(const std::string& start, const std::string& environment,
                   const std::string& fields) const {
    return start + " HTTP/1.1\r\nHost: " + host(environment) + "\r\n" + fields + "\r\n";
  }
  std::string signed_in(const std::string& start, const std::string& fields = "") const {
    return head(start, one, cookie(one) + fields);
  }

  Peer browser(const std::string& request) const {
    Peer peer = Peer::to(secrets.port);
    peer.send(request);
    return peer;
  }
  /// The next connection that reaches a container.
  Peer container() const {
    poll_socket({listener.get()}, testing::kPatienceMs);
    return Peer(accept_tcp(listener.get()));
  }
  bool container_was_called() const { return poll_socket({listener.get()}, 0); }

  const std::string one = "aaaaaaaaaaaa", other = "bbbbbbbbbbbb", down = "dddddddddddd";
  const std::string ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
  const Fd listener = listen_tcp(Endpoint::loopback_v4(0));
  std::atomic<const char*> token = "first";
  access::Secrets secrets;
  std::optional<Gateway> gateway;
  std::optional<http::Server> server;
};

}  // namespace odh::gateway
