#pragma once

#include <memory>

#include "http/loopback.h"
#include "http/message.h"

namespace odh::http {

/// Serves HTTP/1.1 from construction to destruction. `handler` is called on many threads at once.
class Server {
 public:
  Server(Loopback loopback, Handler handler, Fields common_headers);
  /// Drops waiting connections, and waits for handlers that are running.
  ~Server();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::http
