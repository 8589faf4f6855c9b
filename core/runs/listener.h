#pragma once

#include <functional>
#include <string>
#include <thread>

#include "base/fd.h"

namespace odh::runs {

/// Accepts this user's connections on a Unix socket, and removes the socket when it is destroyed.
class Listener {
 public:
  Listener(std::string path, std::function<void(Fd)> on_connection);
  ~Listener();

 private:
  std::string path_;
  Fd socket_;
  Pipe stop_;
  std::thread thread_;
};

}  // namespace odh::runs
