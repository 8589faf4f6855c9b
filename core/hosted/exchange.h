#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/fd.h"
#include "egress/http_head.h"

namespace odh::hosted {

/// One HTTP request to a server that may be hostile. Every function throws Error.
class Exchange {
 public:
  /// Sends the bytes and reads the reply's head. That, and `whole_body`, must end within the time.
  Exchange(Fd socket, std::string_view request, int timeout_ms, const std::stop_token& stop);

  int status() const { return head_.status; }
  std::string whole_body(std::size_t limit);

  /// More of the body, perhaps none, without waiting. Nothing at its end.
  std::optional<std::string> arrived();
  /// After `arrived`, it becomes readable when there is more.
  int fd() const { return socket_.get(); }

 private:
  void wait(bool to_write) const;
  void receive();
  std::string take_chunks();

  Fd socket_;
  const std::int64_t deadline_;
  const std::stop_callback<std::function<void()>> on_stop_;
  egress::HttpHead head_;
  std::string received_;
  std::uint64_t left_ = 0;  ///< Of the body or the chunk.
  bool closed_ = false, complete_ = false;
};

}  // namespace odh::hosted
