#include "egress/proxy.h"

#include "base/descriptor_limit.h"
#include "egress/engine.h"
#include "egress/http_rewrite.h"
#include "egress/sessions.h"
#include "egress/tcp.h"

namespace odh::egress {
namespace {

using Session = std::function<Task<>(Stream& client)>;

/// A connection takes two descriptors. The last third is left to the rest of the process.
std::size_t connection_capacity() {
  return descriptor_limit() / 3;
}

/// A gate's state, all of which belongs to the loop.
class GateState {
 public:
  GateState(Engine& engine, GateOptions options)
      : engine_(engine), router_(engine, std::move(options)) {}
  ~GateState() {
    engine_.connections -= open_;
    dialers_.clear();
    engine_.exposed.prune();
  }

  void serve_proxy(Fd listener) {
    listen(std::move(listener), true,
           [this](Stream& client) { return serve_proxy_client(router_, client); });
  }

  void serve_host_port(Fd listener, std::uint16_t port) {
    listen(std::move(listener), false,
           [this, port](Stream& client) { return serve_host_port_client(router_, client, port); });
  }

  std::vector<std::string> expose(Fd socket) {
    const auto adopt = [this](StreamPtr outside, std::shared_ptr<Stream> inside) {
      admit(std::move(outside), false, [this, inside = std::move(inside)](Stream& client) {
        return engine_.relay.join(client, *inside);
      });
    };
    dialers_.push_back(std::make_shared<Dialer>(engine_.loop, std::move(socket), adopt));
    std::vector<std::string> problems;
    for (const std::uint16_t port : router_.options().settings->expose_ports) {
      try {
        if (router_.is_forbidden(port)) throw Error(forbidden_port_verdict(port).rule);
        engine_.exposed.add(port, dialers_.back());
      } catch (const Error& error) {
        problems.push_back("port " + std::to_string(port) + " is not exposed: " + error.what() +
                           ". Choose another in sandbox.expose_ports.");
      }
    }
    return problems;
  }

 private:
  void listen(Fd listener, bool speaks_http, const Session& session) {
    tasks_.add(accept_all(engine_.loop, std::move(listener),
                          [this, speaks_http, session](StreamPtr client) {
                            admit(std::move(client), speaks_http, session);
                          }));
  }

  void admit(StreamPtr client, bool speaks_http, Session session) {
    const std::size_t limit = fair_share(connection_capacity(), engine_.connections - open_,
                                         engine_.options.connections_per_gate);
    if (open_ < limit) {
      tasks_.add(serve(std::move(client), std::move(session)));
      return;
    }
    const std::string rule = "this run may have " + std::to_string(limit) + " connections open";
    const std::string remedy = "Make fewer connections at a time.";
    if (!std::exchange(limit_reported_, true))
      router_.report({"limit", "connections", rule, remedy});
    if (speaks_http)
      client->say_last(failure_response({Failure::Kind::busy, rule + ". " + remedy}));
  }

  /// A session's failure needs no handling: the client learns of it when its connection closes.
  Task<> serve(StreamPtr accepted, Session start) {
    // Locals, because parameters would stay open until the finished task is removed.
    const StreamPtr client = std::move(accepted);
    const Session session = std::move(start);
    Task<> serving = session(*client);
    Task<> broken = woken(client->failed);
    ++open_;
    ++engine_.connections;
    co_await Either(serving, broken);
    --open_;
    --engine_.connections;
  }

  Engine& engine_;
  Router router_;
  std::size_t open_ = 0;
  bool limit_reported_ = false;
  std::vector<std::shared_ptr<Dialer>> dialers_;
  Crowd tasks_;
};

/// Enters the loop for each call.
class LoopGate final : public Gate {
 public:
  LoopGate(Engine& engine, GateOptions options)
      : loop_(engine.loop), state_(std::make_unique<GateState>(engine, std::move(options))) {}
  ~LoopGate() override {
    loop_.enter([&] { state_.reset(); });
  }

  void serve_proxy(Fd listener) override {
    loop_.enter_for(this, [&] { state_->serve_proxy(std::move(listener)); });
  }
  void serve_host_port(Fd listener, std::uint16_t port) override {
    loop_.enter_for(this, [&] { state_->serve_host_port(std::move(listener), port); });
  }
  std::vector<std::string> expose(Fd dialer) override {
    std::vector<std::string> problems;
    loop_.enter_for(this, [&] { problems = state_->expose(std::move(dialer)); });
    return problems;
  }

 private:
  Loop& loop_;
  std::unique_ptr<GateState> state_;
};

}  // namespace

Proxy::Proxy(ProxyOptions options) : options_(std::move(options)) {}

Proxy::~Proxy() = default;

std::unique_ptr<Gate> Proxy::open(GateOptions options) {
  std::call_once(started_, [this] { engine_ = std::make_unique<Engine>(options_); });
  return std::make_unique<LoopGate>(*engine_, std::move(options));
}

}  // namespace odh::egress
