#include "http/server.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <thread>
#include <vector>

#include "base/clock.h"
#include "base/descriptor_limit.h"
#include "base/socket.h"
#include "http/connection.h"
#include "http/workers.h"

// Poco parses the messages, but its HTTPServer is not used: that gives each connection a thread,
// bounds neither the size nor the time of a request, and reads an unread body as a request.
namespace odh::http {
namespace {

constexpr std::size_t kMaxThreads = 256;
constexpr std::size_t kMaxConnections = 1024;
constexpr int kAcceptPauseMs = 10;

using ConnectionPtr = std::shared_ptr<Connection>;

}  // namespace

class Server::State {
 public:
  State(Loopback loopback, Service service)
      : loopback_(std::move(loopback)), service_(std::move(service)), thread_([this] { run(); }) {}
  ~State() {
    stopping_ = true;
    bell_.ring();
    thread_.join();
  }

 private:
  void run() {
    while (!stopping_) {
      try {
        take_turn();
      } catch (const std::exception&) {  // Out of memory or threads: shed the load.
        waiting_.clear();
      }
    }
  }

  void take_turn() {
    const std::vector<Polled> polled = wait();
    const std::int64_t now = steady_ms();
    auto result = polled.begin();
    for (ConnectionPtr& connection : std::exchange(waiting_, {})) {
      if (result->readable || result->writable || now >= connection->deadline()) {
        connection->advance();
      }
      ++result;
      place(std::move(connection));
    }
    if (result->readable) take_back_answered();
    while (++result != polled.end()) {
      if (result->readable) accept_from(result->socket);
    }
  }

  /// The answers are for the waiting connections, the bell and the listeners, in that order.
  std::vector<Polled> wait() const {
    std::vector<Polled> polled;
    std::int64_t until = INT64_MAX;
    for (const ConnectionPtr& connection : waiting_) {
      polled.push_back(connection->awaited());
      until = std::min(until, connection->deadline());
    }
    polled.push_back({bell_.fd()});
    for (const Fd& listener : loopback_.listeners) polled.push_back({listener.get()});
    const std::int64_t left = std::max<std::int64_t>(0, until - steady_ms());
    poll_sockets(polled, waiting_.empty() ? -1 : static_cast<int>(left));
    return polled;
  }

  void place(ConnectionPtr connection) {
    if (connection->has_request()) {
      workers_.add([this, connection = std::move(connection)]() mutable {
        connection->answer();
        const std::lock_guard lock(mutex_);
        answered_.push_back(std::move(connection));
        bell_.ring();
      });
      ++with_workers_;
    } else if (!connection->is_over()) {
      waiting_.push_back(std::move(connection));
    }
  }

  void take_back_answered() {
    const std::lock_guard lock(mutex_);
    bell_.clear();
    with_workers_ -= answered_.size();
    for (ConnectionPtr& connection : std::exchange(answered_, {})) place(std::move(connection));
  }

  /// When the server is full, the connection that has waited longest makes room. Only a few
  /// come in on one turn, so that a crowd does not push out one that has not yet been heard.
  void accept_from(int listener) {
    for (std::size_t taken = 0; taken <= capacity_ / 16; ++taken) {
      Fd socket = accept_tcp(listener);
      if (!socket && errno != EAGAIN && errno != ECONNABORTED && errno != ECONNRESET) {
        // Out of descriptors: do not spin.
        std::this_thread::sleep_for(std::chrono::milliseconds(kAcceptPauseMs));
      }
      if (!socket) return;
      if (waiting_.size() + with_workers_ >= capacity_) {
        if (waiting_.empty()) continue;
        waiting_.erase(std::ranges::min_element(waiting_, {}, &Connection::waiting_since));
      }
      waiting_.push_back(std::make_shared<Connection>(std::move(socket), service_));
    }
  }

  const Loopback loopback_;
  const Service service_;
  const std::size_t capacity_ = std::min(kMaxConnections, descriptor_limit() / 4);
  std::vector<ConnectionPtr> waiting_;
  std::size_t with_workers_ = 0;

  // What other threads use.
  Bell bell_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::vector<ConnectionPtr> answered_;

  Workers workers_{kMaxThreads};
  std::thread thread_;
};

Server::Server(Loopback loopback, Handler handler, Fields common_headers, Diversion diversion)
    : state_(std::make_unique<State>(
          std::move(loopback),
          Service{std::move(handler), std::move(common_headers), std::move(diversion)})) {}

Server::~Server() = default;

}  // namespace odh::http
