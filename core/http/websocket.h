#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"

// A server's side of RFC 6455, without I/O. Poco's WebSocket needs a blocking socket and a thread.
namespace odh::http::websocket {

enum class Opcode : std::uint8_t { more = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

enum class Ending : std::uint16_t {
  normal = 1000,
  malformed = 1002,
  not_utf8 = 1007,
  refused = 1008,
  too_large = 1009,
  come_again = 1013,
};

/// What a client may not send. The connection is to be closed with `ending`.
class Violation : public Error {
 public:
  Violation(Ending ending, const std::string& message) : Error(message), ending_(ending) {}
  Ending ending() const { return ending_; }

 private:
  Ending ending_;
};

/// The subprotocols that a request offers.
Strings offered_protocols(const Request& request);

/// The reply to a handshake, less `detach`. It picks `protocol` if that is offered. Throws Refusal.
Response accept(const Request& request, const std::string& protocol);

std::string frame(Opcode opcode, std::string_view payload);
std::string closing_frame(Ending ending, std::string_view reason);

struct Message {
  Opcode opcode;
  std::string payload;
};

/// Puts a client's messages together from bytes, however they are cut.
class Reader {
 public:
  explicit Reader(std::size_t largest_message) : largest_(largest_message) {}

  void add(std::string_view bytes);
  /// Nothing until a message is whole. Throws Violation.
  std::optional<Message> next();

 private:
  struct Frame {
    bool last;
    Message part;
  };
  std::optional<Frame> next_frame();

  std::size_t largest_, used_ = 0;
  std::string input_;
  std::optional<Message> begun_;
};

}  // namespace odh::http::websocket
