#include "http/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <optional>

#include "base/clock.h"
#include "http/request_head.h"

namespace odh::http {
namespace {

// A connection holds a thread, so every wait has a deadline for the whole, not for each read.
constexpr int kIdleMs = 2000;
constexpr int kRequestMs = 5000;
constexpr int kReplyMs = 10'000;
constexpr int kLingerMs = 1000;

class Connection {
 public:
  Connection(int socket, int stop_fd) : socket_(socket), stop_fd_(stop_fd) {}

  /// Nothing if no request comes. Throws Refusal.
  std::optional<Request> read_request() {
    allow(kIdleMs);
    if (pending_.empty() && !receive()) return std::nullopt;
    allow(kRequestMs);

    constexpr std::string_view kEndOfHead = "\r\n\r\n";
    std::size_t end = 0;
    while ((end = pending_.find(kEndOfHead)) > kMaxHeadBytes) {
      if (pending_.size() > kMaxHeadBytes) {
        throw Refusal(431, "the headers are over the limit of " + std::to_string(kMaxHeadBytes) +
                               " bytes. In a browser, clear the cookies of localhost.");
      }
      receive_rest();
    }
    Request request = parse_head(take(end + kEndOfHead.size()).substr(0, end));
    while (pending_.size() < request.content_length) receive_rest();
    request.body = take(request.content_length);
    return request;
  }

  bool send(std::string_view bytes) {
    allow(kReplyMs);
    while (!bytes.empty()) {
      const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent >= 0) {
        bytes.remove_prefix(sent);
      } else if (errno != EAGAIN || !wait_for(POLLOUT)) {
        return false;
      }
    }
    return true;
  }

  /// Closing with unread input resets the connection, and the client may never see the reply.
  void linger() {
    ::shutdown(socket_, SHUT_WR);
    allow(kLingerMs);
    while (receive()) pending_.clear();
  }

 private:
  void allow(int milliseconds) { deadline_ = steady_ms() + milliseconds; }

  bool wait_for(short events) const {
    for (std::int64_t left = 0; (left = deadline_ - steady_ms()) > 0;) {
      pollfd watched[] = {{socket_, events, 0}, {stop_fd_, POLLIN, 0}};
      if (::poll(watched, 2, static_cast<int>(left)) > 0) return watched[1].revents == 0;
    }
    return false;
  }

  bool receive() {
    char chunk[16384];
    const ssize_t size = wait_for(POLLIN) ? ::recv(socket_, chunk, sizeof chunk, MSG_DONTWAIT) : 0;
    if (size > 0) pending_.append(chunk, size);
    return size > 0;
  }

  void receive_rest() {
    if (receive()) return;
    if (steady_ms() < deadline_) throw Refusal(400, "the request was cut short");
    throw Refusal(408, "the request took more than " + std::to_string(kRequestMs) + " ms to send");
  }

  std::string take(std::size_t size) {
    std::string taken = pending_.substr(0, size);
    pending_.erase(0, size);
    return taken;
  }

  int socket_, stop_fd_;
  std::int64_t deadline_ = 0;
  std::string pending_;
};

}  // namespace

void serve_connection(int socket, std::uint16_t peer_port, const Service& service) {
  Connection connection(socket, service.stop_fd);
  for (bool keep_alive = true; keep_alive;) {
    // Unless a request was read whole, there is no telling where the next one starts.
    keep_alive = false;
    std::optional<Request> request;
    Response response;
    try {
      request = connection.read_request();
      if (!request) return;
      request->peer_port = peer_port;
      keep_alive = request->keep_alive;
      response = service.handler(*request);
    } catch (const Refusal& refusal) {
      response = error_response(refusal.status(), refusal.what());
    } catch (const std::exception& error) {
      response = error_response(500, error.what());
    }

    response.headers.insert(service.common_headers.begin(), service.common_headers.end());
    std::string reply = format_head(response, keep_alive);
    if (!request || request->method != "HEAD") {
      if (response.detach) return response.detach(Fd::copy_of(socket), std::move(reply));
      reply += response.body;
    }
    if (!connection.send(reply) || response.detach) return;
  }
  connection.linger();
}

}  // namespace odh::http
