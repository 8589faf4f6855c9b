#include "terminals/viewer.h"

#include <algorithm>

#include "http/websocket.h"

namespace odh::terminals {
namespace {

namespace ws = http::websocket;

class Viewer final : public Screen {
 public:
  Viewer(Terminal& terminal, egress::Stream& page, std::string head)
      : terminal_(terminal),
        page_(page),
        unsent_(std::move(head)),
        needs_redraw_(!terminal.scrollback().is_whole()) {
    const std::string old = terminal.scrollback().replay();
    say("replay", old.size());
    draw(old);
    frame_output();
    terminal.attach(*this);
  }
  Viewer(const Viewer&) = delete;
  ~Viewer() override { terminal_.detach(*this); }

  Task<> run() {
    constexpr int kLastWordsMs = 10'000;
    const Task<> reading = read();
    Task<> writing = write();
    while (!closing_) co_await changed_.wait();
    co_await page_.loop().allow(kLastWordsMs, writing);
  }

  bool has_room(std::size_t size) const override {
    return closing_ || std::max(undrawn_, unsent_.size() + output_.size()) + size <= kWindow;
  }
  void draw(std::string_view bytes) override {
    if (closing_) return;
    undrawn_ += bytes.size();
    output_ += bytes;
    page_.loop().wake(changed_);
  }
  void drop() override { close(ws::Ending::come_again, "the page fell behind. Connect again."); }
  void end(int status) override {
    say("exit", status);
    close(ws::Ending::normal, "");
  }

 private:
  /// A flood comes a line at a time, and each message costs a page far more than its bytes do.
  void frame_output() {
    if (!output_.empty()) unsent_ += ws::frame(ws::Opcode::binary, std::exchange(output_, {}));
  }
  void send(std::string_view frame) {
    if (closing_) return;
    frame_output();
    unsent_ += frame;
    page_.loop().wake(changed_);
  }
  void say(const std::string& name, Json value) {
    send(ws::frame(ws::Opcode::text, Json(Json::Object{{name, std::move(value)}}).dump()));
  }
  void close(ws::Ending ending, std::string_view reason) {
    send(ws::closing_frame(ending, reason));
    closing_ = true;
    terminal_.room_was_made();
  }

  /// If this fails, so does reading.
  Task<> write() {
    while (!closing_ || !unsent_.empty()) {
      if (unsent_.empty() && output_.empty()) co_await changed_.wait();
      frame_output();
      std::string frames = std::exchange(unsent_, {});
      co_await page_.write(std::move(frames));
      terminal_.room_was_made();
    }
  }

  Task<> read() {
    ws::Reader reader(Terminal::kMostInput);
    try {
      for (bool open = true; open && !closing_;) {
        open = co_await page_.fill();
        reader.add(page_.take(SIZE_MAX));
        while (const auto message = closing_ ? std::nullopt : reader.next()) obey(*message);
      }
      close(ws::Ending::normal, "");
    } catch (const ws::Violation& violation) {
      close(violation.ending(), violation.what());
    } catch (const std::exception&) {
      close(ws::Ending::refused, R"(a text message is {"resize":{"rows","columns"}} or {"ack":N})");
    }
  }

  void obey(const ws::Message& message) {
    constexpr std::size_t kLongestOrder = 1024;
    if (message.opcode == ws::Opcode::text) {
      if (message.payload.size() > kLongestOrder)
        throw ws::Violation(ws::Ending::too_large, "a text message is too long");
      obey(parse_json(message.payload));
    }
    if (message.opcode == ws::Opcode::close) close(ws::Ending::normal, "");
    if (message.opcode == ws::Opcode::ping && unsent_.size() < 2 * kWindow) {
      send(ws::frame(ws::Opcode::pong, message.payload));
    }
    if (message.opcode == ws::Opcode::binary && !terminal_.type(message.payload)) {
      close(ws::Ending::too_large, "the shell is not taking its input");
    }
  }

  void obey(const Json& order) {
    if (const Json* size = order.find("resize")) {
      return terminal_.resize(size_in(*size), std::exchange(needs_redraw_, false));
    }
    const std::int64_t drawn = std::max<std::int64_t>(0, order.at("ack").as_int());
    undrawn_ -= std::min<std::size_t>(undrawn_, drawn);
    terminal_.room_was_made();
  }

  Terminal& terminal_;
  egress::Stream& page_;
  std::string unsent_, output_;  ///< Frames, and the output that is to follow them.
  std::size_t undrawn_ = 0;
  bool needs_redraw_;  ///< The replay may lack what a full-screen program drew first.
  bool closing_ = false;
  egress::WaitQueue changed_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy keeps the terminal alive.
Task<> view(egress::Loop& loop, std::shared_ptr<Terminal> terminal, Fd socket, std::string head) {
  egress::Stream page(loop, std::move(socket));
  if (terminal->is_crowded()) {
    page.say_last(head + ws::closing_frame(ws::Ending::refused,
                                           "too many pages show this terminal. Close some."));
  } else {
    Viewer viewer(*terminal, page, std::move(head));
    co_await viewer.run();
  }
  co_await page.linger();
}

}  // namespace odh::terminals
