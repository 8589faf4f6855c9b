#include "terminals/terminal.h"

#include <algorithm>

#include "ports/helper_message.h"

namespace odh::terminals {

using inside::kLargestMessage;

inside::Resize size_in(const Json& object) {
  const auto count = [&](const std::string& name) {
    constexpr int kMost = 10'000;
    const Json* value = object.find(name);
    if (value == nullptr || !value->is_int() || value->as_int() < 1 || value->as_int() > kMost) {
      throw UsageError(name + " must be a whole number from 1 to " + std::to_string(kMost));
    }
    return static_cast<std::uint16_t>(value->as_int());
  };
  return {count("rows"), count("columns")};
}

Terminal::Terminal(egress::Loop& loop, Fd stream, const inside::Start& start,
                   std::function<void()> ended, int patience_ms)
    : loop_(loop), ended_(std::move(ended)), patience_ms_(patience_ms) {
  life_.emplace(live(std::move(stream), inside::framed(start)));
}

void Terminal::attach(Screen& screen) {
  screens_.push_back(&screen);
  if (status_) screen.end(*status_);
}

void Terminal::detach(Screen& screen) {
  screens_.remove(&screen);
  room_was_made();
}

bool Terminal::type(std::string_view bytes) {
  if (input_.size() + bytes.size() > kMostInput) return false;
  input_ += bytes;
  loop_.wake(to_send_);
  return true;
}

void Terminal::resize(inside::Resize size, bool redraw) {
  const inside::Resize other{static_cast<std::uint16_t>(size.rows + 1), size.columns};
  resizes_ = (redraw ? inside::framed(other) : "") + inside::framed(size);
  loop_.wake(to_send_);
}

void Terminal::hang_up() {
  life_.reset();
  end(kHungUp);
}

void Terminal::end(int status) {
  if (status_) return;
  status_ = status;
  std::string().swap(input_);
  for (Screen* screen : screens_) screen->end(status);
  ended_();
}

Task<> Terminal::live(Fd socket, std::string start) {
  egress::Stream stream(loop_, std::move(socket));
  // Input that fails does not end it: the last output and the status may still be on their way.
  const Task<> input = pass_input(stream, std::move(start));
  Task<int> output = pass_output(stream);
  co_await output.finished();
  end(output.succeeded() ? output.await_resume() : kHungUp);
}

Task<int> Terminal::pass_output(egress::Stream& stream) {
  for (;;) {
    const Message message = co_await ports::next_message(stream);
    if (message.is<inside::Exit>()) co_return message.as<inside::Exit>().status & 0xFF;
    if (message.is<inside::Taken>()) {
      input_taken_ = true;
      loop_.wake(to_send_);
    } else if (message.is<inside::Output>()) {
      const std::string bytes = message.as<inside::Output>().bytes;
      co_await make_room(bytes.size());
      scrollback_.add(bytes);
      for (Screen* screen : screens_) screen->draw(bytes);
    }
  }
}

Task<> Terminal::make_room(std::size_t size) {
  const auto has_room = [size](const Screen* screen) { return screen->has_room(size); };
  while (!std::ranges::all_of(screens_, has_room)) {
    Task<> progress = woken(room_);
    co_await loop_.allow(patience_ms_, progress);
    for (Screen* screen : screens_) {
      if (!progress.done() && !has_room(screen)) screen->drop();
    }
  }
}

Task<> Terminal::pass_input(egress::Stream& stream, std::string start) {
  co_await stream.write(std::move(start));
  for (;;) {
    std::string messages = std::exchange(resizes_, {});
    if (input_taken_ && !input_.empty()) {
      messages += inside::framed(inside::Input{input_.substr(0, kLargestMessage)});
      input_.erase(0, kLargestMessage);
      if (input_.empty()) input_.shrink_to_fit();
      input_taken_ = false;
    }
    if (messages.empty()) {
      co_await to_send_.wait();
    } else {
      co_await stream.write(std::move(messages));
    }
  }
}

}  // namespace odh::terminals
