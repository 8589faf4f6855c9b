#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/fd.h"
#include "base/json.h"
#include "base/poll.h"

namespace odh::http {

/// Server-sent event streams, all written by one thread. Thread-safe.
class EventStreams {
 public:
  static constexpr std::size_t kMaxStreams = 1024;
  /// A client that falls further behind is dropped; it reconnects and reads the state afresh.
  static constexpr std::size_t kMaxBacklogBytes = 256 << 10;
  static constexpr int kTickMs = 100;

  /// `tick` runs on the streams' thread before anything is sent, every kTickMs while a stream is
  /// open, and after the last has closed. If it throws, all streams close.
  explicit EventStreams(std::function<void()> tick);
  ~EventStreams();

  /// Takes over a non-blocking connection, sending `head` first. `tag` says on what grounds it was
  /// let in.
  void add(Fd socket, const std::string& head, std::string tag);
  /// Never waits for a client.
  void broadcast(std::string_view topic, const Json& data);
  void close_all_but(std::string_view tag);
  std::size_t size() const;

 private:
  struct Stream {
    Fd socket;
    std::string tag, backlog;
  };

  void run(const std::stop_token& stop);
  void wait(int timeout_ms);
  void enqueue(std::string_view text);
  void flush();

  std::function<void()> tick_;
  mutable std::mutex mutex_;
  std::vector<Stream> streams_;
  Bell bell_;
  std::jthread thread_;
};

}  // namespace odh::http
