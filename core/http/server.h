#pragma once

#include <memory>

#include "http/loopback.h"
#include "http/message.h"

namespace odh::http {

/// Serves HTTP/1.1 from construction to destruction. `handler` is called on many threads at once.
/// One thread does all the waiting, so a client that is idle or slow holds up nobody.
class Server {
 public:
  Server(Loopback loopback, Handler handler, Fields common_headers, Diversion diversion = {});
  /// Drops waiting connections, and waits for handlers that are running.
  ~Server();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::http
