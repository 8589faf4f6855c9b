#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/fd.h"
#include "config/config.h"
#include "egress/system_network.h"

namespace odh::egress {

struct GateOptions {
  std::shared_ptr<const config::Sandbox> settings;  ///< Domains, ports and the upstream proxy.
  /// Ports of this host that no rule can open: odh's own.
  std::vector<std::uint16_t> forbidden_ports;
  /// Called on the proxy's thread, before the client hears of the refusal.
  std::function<void(const Denial&)> on_denial;
  /// Asks about an unlisted host; must not block. `answer` may be called later, from any thread,
  /// even after the gate has closed. Unset: unlisted hosts are refused.
  std::function<void(const std::string& host, std::uint16_t port,
                     std::function<void(bool allowed, std::string reason)> answer)>
      ask;
};

/// One run's way out. Once the destructor returns, its listeners and connections are closed and
/// no callback runs.
class Gate {
 public:
  virtual ~Gate() = default;

  /// Serves HTTP, CONNECT and SOCKS5 on a listening socket from inside the sandbox.
  virtual void serve_proxy(Fd listener) = 0;
  /// Joins each connection to `port` on the host's loopback.
  virtual void serve_host_port(Fd listener, std::uint16_t port) = 0;
  /// Listens on the host's loopback at each of `expose_ports`. For each connection it writes the
  /// port (uint16, host order) to `dialer`, a SOCK_SEQPACKET socket, and reads one byte back that
  /// carries a socket connected inside the sandbox, or none. Gates that expose the same port share
  /// it. Returns a message for each port that it could not open.
  virtual std::vector<std::string> expose(Fd dialer) = 0;
};

struct ProxyOptions {
  std::size_t connections_per_gate = 512;
  int handshake_ms = 30'000;  ///< For a client to say where it wants to go.
  int idle_ms = 120'000;      ///< Between requests on a kept-alive HTTP connection.
  int connect_ms = 30'000;    ///< To resolve a name and connect, an upstream proxy included.
  /// Runs on a thread of its own, which may outlive the proxy.
  std::function<Addresses(const std::string& name)> look_up = egress::look_up;
};

struct Engine;

/// One event loop for every run's traffic, started by the first gate. Thread-safe; must outlive its
/// gates. A gate's callbacks must not open, use or close a gate.
class Proxy {
 public:
  explicit Proxy(ProxyOptions options = {});
  ~Proxy();

  std::unique_ptr<Gate> open(GateOptions options);

 private:
  ProxyOptions options_;
  std::once_flag started_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace odh::egress
