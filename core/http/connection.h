#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/poll.h"
#include "http/message.h"

namespace odh::http {

/// What every connection of one server shares.
struct Service {
  Handler handler;
  Fields common_headers;  ///< Sent with every reply, refusals included.
  Diversion diversion;    ///< May be empty.
};

/// One client, from request to request. Only `answer` can block. One thread uses it at a time.
class Connection {
 public:
  Connection(Fd socket, const Service& service);

  /// What it waits for, and until when. Each deadline is for a whole step, not for one read.
  Polled awaited() const;
  std::int64_t deadline() const { return deadline_; }
  /// Goes on after either.
  void advance();
  std::int64_t waiting_since() const { return since_; }

  bool has_request() const { return phase_ == Phase::answering; }
  /// Runs the handler, and sends as much of the reply as the socket takes.
  void answer();

  bool is_over() const { return phase_ == Phase::over; }

 private:
  enum class Phase : std::uint8_t { idle, reading, answering, replying, lingering, over };

  void enter(Phase phase, int allowed_ms = 0);
  bool receive();
  void read_request(bool open);
  bool take_request();
  void reply(Response response, bool with_body);
  void send_reply();

  Fd socket_;
  const Service& service_;
  std::uint16_t peer_port_;
  Phase phase_ = Phase::idle;
  std::int64_t since_ = 0, deadline_ = 0;
  std::string input_, output_;
  std::size_t searched_ = 0, sent_ = 0;
  std::optional<Request> request_;  ///< Set once the head is read.
  bool keep_alive_ = false;
};

}  // namespace odh::http
