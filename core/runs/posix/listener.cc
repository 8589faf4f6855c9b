#include "runs/listener.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/channel.h"

namespace odh::runs {
namespace {

class Listener {
 public:
  Listener(std::string path, std::function<void(Fd)> on_connection)
      : path_(std::move(path)), thread_(&Listener::serve, this, std::move(on_connection)) {}

  ~Listener() {
    ::unlink(path_.c_str());
    stop_.write.reset();
    thread_.join();
  }

 private:
  void serve(const std::function<void(Fd)>& on_connection) const {
    constexpr int kPauseMs = 20;
    while ((wait_any_readable(std::array{stop_.read.get(), socket_.get()}, -1) & 1) == 0) {
      if (Fd connection = accept_unix(socket_.get())) {
        // So that a caller who stalls does not keep a thread.
        constexpr timeval kLongestRead{.tv_sec = 5};
        ::setsockopt(connection.get(), SOL_SOCKET, SO_RCVTIMEO, &kLongestRead, sizeof kLongestRead);
        on_connection(std::move(connection));
      } else {
        wait_readable(stop_.read.get(), kPauseMs);  // Descriptors may have run out.
      }
    }
  }

  std::string path_;
  Fd socket_ = listen_unix(path_);
  Pipe stop_ = make_pipe();
  std::thread thread_;
};

}  // namespace

std::shared_ptr<void> listen_for_channels(const std::string& path,
                                          std::function<void(Fd)> on_connection) {
  return std::make_shared<Listener>(path, std::move(on_connection));
}

}  // namespace odh::runs
