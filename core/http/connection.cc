#include "http/connection.h"

#include <algorithm>
#include <cerrno>

#include "base/clock.h"
#include "base/socket.h"
#include "http/request_head.h"

namespace odh::http {
namespace {

constexpr int kIdleMs = 2000;
constexpr int kRequestMs = 5000;
constexpr int kReplyMs = 10'000;
constexpr int kLingerMs = 1000;
constexpr int kSilentSeconds = 60;

Response response_for(const std::exception& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  return error_response(refusal ? refusal->status() : 500, error.what());
}

Response respond(const Handler& handler, const Request& request) try {
  return handler(request);
} catch (const std::exception& error) {
  return response_for(error);
}

}  // namespace

Connection::Connection(Fd socket, const Service& service)
    : socket_(std::move(socket)), service_(service), peer_port_(peer_port(socket_.get())) {
  keep_responsive(socket_.get(), kSilentSeconds);
  enter(Phase::idle, kIdleMs);
}

void Connection::enter(Phase phase, int allowed_ms) {
  phase_ = phase;
  since_ = steady_ms();
  deadline_ = since_ + allowed_ms;
}

Polled Connection::awaited() const {
  return {socket_.get(), phase_ != Phase::replying, phase_ == Phase::replying};
}

void Connection::advance() try {
  if (phase_ == Phase::replying) return send_reply();
  // Requests that were sent ahead are answered before more are read.
  const bool open = (phase_ == Phase::idle && !input_.empty()) || receive();
  if (phase_ == Phase::lingering) input_.clear();
  if (phase_ == Phase::idle && !input_.empty()) enter(Phase::reading, kRequestMs);
  if (phase_ == Phase::reading) return read_request(open);
  if (!open || steady_ms() >= deadline_) enter(Phase::over);
} catch (const std::exception&) {
  enter(Phase::over);
}

/// False once nothing more can come.
bool Connection::receive() {
  char chunk[16384];
  const std::ptrdiff_t size = receive_some(socket_.get(), chunk);
  if (size > 0) input_.append(chunk, size);
  return size > 0 || (size < 0 && errno == EAGAIN);
}

void Connection::read_request(bool open) try {
  if (take_request()) return enter(Phase::answering);
  if (!socket_) return enter(Phase::over);
  if (!open) throw Refusal(400, "the request was cut short");
  if (steady_ms() < deadline_) return;
  throw Refusal(408, "the request took more than " + std::to_string(kRequestMs) + " ms to send");
} catch (const std::exception& error) {
  keep_alive_ = false;  // There is no telling where the next request starts.
  reply(response_for(error), true);
}

/// Moves a request out of the input, and says whether it is whole. If it is diverted, the
/// socket is gone. Throws Refusal.
bool Connection::take_request() {
  if (!request_) {
    constexpr std::string_view kEndOfHead = "\r\n\r\n";
    const std::size_t end = input_.find(kEndOfHead, searched_);
    if (end > kMaxHeadBytes) {
      searched_ = input_.size() - std::min(input_.size(), kEndOfHead.size());
      if (input_.size() <= kMaxHeadBytes) return false;
      throw Refusal(431, "the headers are over the limit of " + std::to_string(kMaxHeadBytes) +
                             " bytes. In a browser, clear the cookies of localhost.");
    }
    const std::string_view head = std::string_view(input_).substr(0, end);
    if (service_.diversion) service_.diversion(host_in(head), socket_, input_);
    if (!socket_) return false;
    request_ = parse_head(head);
    request_->peer_port = peer_port_;
    input_.erase(0, end + kEndOfHead.size());
    searched_ = 0;
  }
  if (input_.size() < request_->content_length) return false;
  request_->body = input_.substr(0, request_->content_length);
  input_.erase(0, request_->content_length);
  return true;
}

void Connection::answer() try {
  const Request request = std::exchange(request_, std::nullopt).value();
  keep_alive_ = request.keep_alive;
  reply(respond(service_.handler, request), request.method != "HEAD");
} catch (const std::exception&) {
  enter(Phase::over);
}

void Connection::reply(Response response, bool with_body) {
  response.headers.insert(service_.common_headers.begin(), service_.common_headers.end());
  output_ = format_head(response, keep_alive_);
  if (response.detach && with_body) {
    enter(Phase::over);
    return response.detach(std::move(socket_), std::move(output_));
  }
  if (response.detach) keep_alive_ = false;
  if (with_body) output_ += response.body;
  sent_ = 0;
  enter(Phase::replying, kReplyMs);
  send_reply();
}

void Connection::send_reply() {
  while (sent_ < output_.size()) {
    const std::ptrdiff_t count = send_some(socket_.get(), std::string_view(output_).substr(sent_));
    if (count < 0) {
      if (errno != EAGAIN || steady_ms() >= deadline_) enter(Phase::over);
      return;
    }
    sent_ += count;
  }
  std::string().swap(output_);
  if (keep_alive_) {
    // The start of the next request may be here already, and then no poll would report it.
    enter(Phase::idle, input_.empty() ? kIdleMs : 0);
  } else {
    // Closing with unread input resets the connection, and the client may never see the reply.
    end_sending(socket_.get());
    enter(Phase::lingering, kLingerMs);
  }
}

}  // namespace odh::http
