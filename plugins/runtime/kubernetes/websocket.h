#pragma once

#include <mutex>

#include "common/http.h"

namespace odh::kubernetes {

/// The client's end of a WebSocket. One thread may receive while another sends.
class WebSocket {
 public:
  /// The header lines that ask for one.
  static std::string upgrade(const std::string& protocol);

  explicit WebSocket(runtime::HttpExchange upgraded) : exchange_(std::move(upgraded)) {}

  /// False if the peer has gone.
  bool send(std::string_view message, int cancel);
  /// Nothing once it is closed. While it waits, it pings, since load balancers drop idle streams.
  std::optional<std::string> receive();

 private:
  bool need(std::size_t bytes);
  void send_control(unsigned opcode, std::string_view payload);

  runtime::HttpExchange exchange_;
  std::string received_;
  std::mutex sending_;
  std::string unsent_;  ///< The rest of a control frame.
};

}  // namespace odh::kubernetes
