#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "egress/loop.h"

namespace odh::egress {

/// A non-blocking socket on the loop, with the bytes that were read but not yet used.
/// Operations throw Error when the connection breaks or ends too early.
class Stream : public Watch {
 public:
  /// `received` has been read from it already.
  Stream(Loop& loop, Fd socket, std::string received = "");
  ~Stream() { loop_.forget(fd()); }

  Loop& loop() const { return loop_; }
  int fd() const { return socket_.get(); }

  std::string_view buffered() const { return std::string_view(buffer_).substr(used_); }
  /// Removes up to `size` bytes from the buffer.
  std::string take(std::size_t size);
  /// Adds to the buffer; false at the end of the stream.
  Task<bool> fill();
  Task<std::string> read(std::size_t size);
  /// Up to and including `end`. Throws Failure if that is more than `limit` bytes.
  Task<std::string> read_through(std::string_view end, std::size_t limit);
  /// Whether the other side is still there and has sent nothing.
  bool is_quiet() const;

  Task<> write(std::string bytes);
  void end_writing() const;
  /// Ends writing and discards input for a moment. Closing with input unread would reset the
  /// connection, and the other side could lose our last words.
  Task<> linger();
  /// Sends what fits at once, for a connection that is to be closed without waiting.
  void say_last(std::string_view bytes);

  /// For a read or write that has failed with errno. It wakes `failed` too: the poller does not
  /// report an error that a call has already taken.
  [[noreturn]] void throw_broken();

 private:
  Task<> fill_or_throw();

  Loop& loop_;
  Fd socket_;
  std::string buffer_;
  std::size_t used_ = 0;
};
using StreamPtr = std::unique_ptr<Stream>;

/// Runs `task`, but only for a moment longer once `client` has been reset or has vanished. Then the
/// task is cancelled, for it may be waiting on a server that never answers.
Task<> while_connected(Stream& client, Task<> task);

}  // namespace odh::egress
