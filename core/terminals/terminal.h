#pragma once

#include <functional>
#include <list>
#include <optional>

#include "base/json.h"
#include "egress/stream.h"
#include "inside/messages.h"
#include "terminals/scrollback.h"

namespace odh::terminals {

using egress::Task;

/// The "rows" and "columns" of an object. Throws UsageError.
inside::Resize size_in(const Json& object);

/// One who watches a terminal.
class Screen {
 public:
  virtual ~Screen() = default;
  virtual bool has_room(std::size_t size) const = 0;
  virtual void draw(std::string_view bytes) = 0;
  /// It has held up the output for too long, and must have room from now on.
  virtual void drop() = 0;
  virtual void end(int status) = 0;
};

/// A shell in a container. It goes at the pace of its slowest screen, and freely if it has none.
/// Only for the loop.
class Terminal {
 public:
  static constexpr std::size_t kMostInput = 16 << 20, kMostScreens = 32;
  /// The status of one that was closed or has lost its container, as for SIGHUP.
  static constexpr int kHungUp = 129;

  /// Runs `start` on a stream of the link that is ready. `ended` is called once.
  Terminal(egress::Loop& loop, Fd stream, const inside::Start& start, std::function<void()> ended,
           int patience_ms = 10'000);

  const Scrollback& scrollback() const { return scrollback_; }
  std::optional<int> status() const { return status_; }

  bool is_crowded() const { return screens_.size() >= kMostScreens; }
  void attach(Screen& screen);
  void detach(Screen& screen);
  void room_was_made() { loop_.wake(room_); }

  /// False if too much input is waiting already.
  bool type(std::string_view bytes);
  /// With `redraw`, the program is told of a change even if it has this size.
  void resize(inside::Resize size, bool redraw);
  void hang_up();

 private:
  Task<> live(Fd socket, std::string start);
  Task<int> pass_output(egress::Stream& stream);
  Task<> make_room(std::size_t size);
  Task<> pass_input(egress::Stream& stream, std::string start);
  void end(int status);

  egress::Loop& loop_;
  const std::function<void()> ended_;
  const int patience_ms_;
  Scrollback scrollback_;
  std::list<Screen*> screens_;
  std::string input_, resizes_;  ///< Not yet sent. The resizes are whole messages.
  bool input_taken_ = true;
  egress::WaitQueue room_, to_send_;
  std::optional<int> status_;
  std::optional<Task<>> life_;
};

}  // namespace odh::terminals
