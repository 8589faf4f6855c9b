#include "runs/listener.h"

#include <poll.h>
#include <unistd.h>

#include "base/channel.h"

namespace odh::runs {

Listener::Listener(std::string path, std::function<void(Fd)> on_connection)
    : path_(std::move(path)), socket_(listen_unix(path_)), stop_(make_pipe()) {
  thread_ = std::thread([this, on_connection = std::move(on_connection)] {
    constexpr int kPauseMs = 20;
    for (;;) {
      pollfd ready[] = {{socket_.get(), POLLIN}, {stop_.read.get(), POLLIN}};
      if (::poll(ready, 2, -1) <= 0) continue;
      if (ready[1].revents != 0) return;
      if (Fd connection = accept_unix(socket_.get())) {
        on_connection(std::move(connection));
      } else {
        wait_readable(stop_.read.get(), kPauseMs);  // Descriptors may have run out.
      }
    }
  });
}

Listener::~Listener() {
  ::unlink(path_.c_str());
  stop_.write.reset();
  thread_.join();
}

}  // namespace odh::runs
