#include "hosted/exchange.h"

#include <cerrno>
#include <utility>

#include "base/channel.h"
#include "base/clock.h"
#include "base/poll.h"
#include "base/socket.h"

namespace odh::hosted {
namespace {

using Body = egress::HttpHead::Body;

Error cut_short() {
  return Error("OpenCode closed the connection before it had answered");
}

Error too_long() {
  return Error("OpenCode's answer is too long");
}

}  // namespace

Exchange::Exchange(Fd socket, std::string_view request, int timeout_ms, const std::stop_token& stop)
    : socket_(std::move(socket)),
      deadline_(steady_ms() + timeout_ms),
      on_stop_(stop, [socket = socket_.get()] { hang_up(socket); }) {
  set_nonblocking(fd());
  while (!request.empty()) {
    wait(true);
    const std::ptrdiff_t sent = send_some(fd(), request);
    if (sent < 0 && errno != EAGAIN) throw cut_short();
    if (sent > 0) request.remove_prefix(sent);
  }
  while (received_.find(egress::kEndOfHead) == std::string::npos) {
    if (closed_) throw cut_short();
    if (received_.size() > egress::kMaxHeadBytes) throw too_long();
    wait(false);
    receive();
  }
  const std::size_t size = received_.find(egress::kEndOfHead) + egress::kEndOfHead.size();
  head_ = egress::parse_response_head(std::string_view(received_).substr(0, size), "GET");
  received_.erase(0, size);
  left_ = head_.body == Body::sized ? head_.body_size : 0;
}

void Exchange::wait(bool to_write) const {
  const std::int64_t left = deadline_ - steady_ms();
  if (left <= 0) throw Error("OpenCode did not answer in time");
  poll_socket({fd(), !to_write, to_write}, static_cast<int>(left));
}

void Exchange::receive() {
  char buffer[16 << 10];
  const std::ptrdiff_t count = receive_some(fd(), buffer);
  if (count > 0) received_.append(buffer, count);
  closed_ = count == 0 || (count < 0 && errno != EAGAIN);
}

std::string Exchange::take_chunks() {
  constexpr std::size_t kLongestLine = 1024;
  std::string body;
  for (std::string_view rest = received_;;) {
    const std::string_view data = rest.substr(0, left_);
    body += data;
    left_ -= data.size();
    rest.remove_prefix(data.size());
    const std::size_t end = rest.find("\r\n");
    if (end == std::string_view::npos || complete_) {
      if (!complete_ && rest.size() > kLongestLine) throw too_long();
      received_ = std::string(rest);
      return body;
    }
    if (end > 0) complete_ = (left_ = egress::parse_chunk_size(rest.substr(0, end + 2))) == 0;
    rest.remove_prefix(end + 2);
  }
}

std::optional<std::string> Exchange::arrived() {
  if (complete_) return std::nullopt;
  receive();
  std::string body;
  if (head_.body == Body::chunked) {
    body = take_chunks();
  } else if (head_.body == Body::until_close) {
    body = std::exchange(received_, {});
    complete_ = closed_;
  } else {
    body = std::exchange(received_, {}).substr(0, left_);
    complete_ = (left_ -= body.size()) == 0;
  }
  if (closed_ && !complete_) throw cut_short();
  return body;
}

std::string Exchange::whole_body(std::size_t limit) {
  for (std::string body;; wait(false)) {
    body += arrived().value_or("");
    if (body.size() > limit) throw too_long();
    if (complete_) return body;
  }
}

}  // namespace odh::hosted
