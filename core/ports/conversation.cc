#include "ports/conversation.h"

#include "base/text.h"
#include "egress/http_body.h"
#include "egress/http_rewrite.h"
#include "ports/heads.h"

namespace odh::ports {
namespace {

using egress::Either;
using egress::Failure;
using egress::HttpHead;
using egress::Relay;
using egress::Task;

constexpr std::string_view kSetCookie = "set-cookie";
/// Further requests are not read until there is an answer.
constexpr std::size_t kMostUnanswered = 32;

bool may_switch(const HttpHead& request) {
  return request.upgrade || request.method == "CONNECT";
}

}  // namespace

void Conversation::settle(Kind kind) {
  if (kind_ == Kind::unknown) verdict_("");
  kind_ = kind;
  client_.loop().wake(news_);
}

// TLS cannot be cleaned, so it passes only for a name that has none of odh's cookies.
Task<> Conversation::vet_tls() {
  constexpr std::size_t kHeader = 5;
  const auto byte = [this](std::size_t at) { return std::uint8_t(client_.buffered()[at]); };
  const auto size = [&] { return client_.buffered().size(); };
  for (bool open = true; open;) {
    if (size() > 1 && byte(1) != 3) co_return;
    if (size() > kHeader && byte(kHeader) != 1) co_return;  // Not a ClientHello.
    if (size() > kHeader && size() >= kHeader + (byte(3) << 8 | byte(4))) break;
    open = co_await client_.fill();
    if (!open) co_return;
  }
  if (names_foreign_server(client_.buffered().substr(kHeader, byte(3) << 8 | byte(4)))) co_return;
  const std::string problem =
      "a TLS connection was refused, since it could carry odh's cookies. Use the name " +
      std::string(kTlsName) + ".";
  verdict_(problem);
  client_.say_last(std::string_view("\x15\3\3\0\2\2\x70", 7));  // Fatal: unrecognized_name.
  throw Error(problem);
}

Task<Conversation::Kind> Conversation::pass_opening() {
  for (bool first = true;; first = false) {
    const bool open = co_await client_.fill();
    if (!open) co_return Kind::unknown;
    if (first && client_.buffered().front() == kTlsHandshake) co_await vet_tls();
    const Kind kind = first_line_.judge(client_.buffered());
    if (kind != Kind::unknown) co_return kind;
    co_await server_.write(client_.take(SIZE_MAX));
  }
}

// A browser connects before it has a request, and takes what is waiting as the response.
Task<> Conversation::pass_greeting() {
  for (std::string passed; kind_ == Kind::unknown;) {
    Task<bool> filling = server_.fill();
    Task<> settled = woken(news_);
    co_await Either(filling, settled);
    if (kind_ != Kind::unknown || !filling.await_resume()) break;
    passed += to_lower(server_.buffered());
    if ((!greeted_ && passed.starts_with("http/")) ||
        passed.find(kSetCookie) != std::string::npos) {
      while (kind_ == Kind::unknown) co_await news_.wait();
      break;
    }
    passed.erase(0, passed.size() - std::min(passed.size(), kSetCookie.size()));
    greeted_ = true;
    co_await client_.write(server_.take(SIZE_MAX));
  }
}

Task<> Conversation::pass_requests() {
  for (std::string sent = first_line_.so_far(); kind_ != Kind::other; sent.clear()) {
    const std::string text = co_await read_head(client_, sent);
    if (text.empty()) break;
    HttpHead request = egress::parse_request_head(text);
    const std::string head = cleaned_head(text, request).substr(sent.size());
    unanswered_.push_back({.method = request.method, .upgrade = request.upgrade});
    settle(Kind::http);
    co_await server_.write(head);
    co_await move_body(relay_, request, client_, server_);
    while (unanswered_.size() >= (may_switch(request) ? 1 : kMostUnanswered)) co_await news_.wait();
  }
}

Task<> Conversation::pass_responses() {
  if (greeted_) throw Error("the server spoke before it was asked");
  while (kind_ == Kind::http) {
    const std::string text = co_await read_head(server_, "");
    if (text.empty() || unanswered_.empty()) break;
    const HttpHead request = unanswered_.front();
    const bool tunnels = request.method == "CONNECT" && text.find(" 2") == text.find(' ');
    HttpHead response =
        egress::parse_response_head(text, tunnels || request.method == "HEAD" ? "HEAD" : "GET");
    const bool switches = tunnels || response.status == 101;
    if (switches && !may_switch(request))
      throw Failure(Failure::Kind::unreachable, "the server switched protocols unasked");
    responding_ = true;
    co_await client_.write(cleaned_head(text, response));
    // Browsers read no body after a 205, so they would take one for the next response.
    if (response.status == 205 && response.body != HttpHead::Body::none) break;
    co_await move_body(relay_, response, server_, client_);
    responding_ = switches;
    if (response.status >= 200 || switches) unanswered_.pop_front();
    settle(switches ? Kind::other : Kind::http);
  }
}

Task<> Conversation::upward() {
  const Kind kind = co_await pass_opening();
  if (kind == Kind::http) co_await pass_requests();
  // A client that has ended without a word is no browser.
  if (kind != Kind::http) settle(Kind::other);
  if (kind_ == Kind::other) co_await relay_.move(client_, server_, Relay::kUntilEnd);
}

Task<> Conversation::downward() {
  co_await pass_greeting();
  if (kind_ == Kind::http) co_await pass_responses();
  if (kind_ == Kind::other) co_await relay_.move(server_, client_, Relay::kUntilEnd);
}

Task<> Conversation::run() {
  try {
    Task<> up = upward(), down = downward();
    co_await Either(up, down);
    if (!down.done()) {
      // After a failure too: a server that has stopped reading may have had a last word.
      if (kind_ == Kind::unknown || (kind_ == Kind::http && unanswered_.empty())) up.await_resume();
      server_.end_writing();
    }
    co_await down;
    client_.end_writing();
    if (kind_ != Kind::http) co_await up;
  } catch (const Failure& failure) {
    if (!responding_ && !greeted_) client_.say_last(egress::failure_response(failure));
  }
  server_.end_writing();
  co_await client_.linger();
}

Task<> turn_away(egress::Stream& client, std::string reason) {
  constexpr int kPatienceMs = 200;
  {
    Task<bool> filling = client.fill();
    co_await client.loop().allow(kPatienceMs, filling);
  }
  if (FirstLine().judge(client.buffered()) == FirstLine::Kind::http) {
    client.say_last(egress::failure_response({Failure::Kind::unreachable, reason}));
  }
  co_await client.linger();
}

}  // namespace odh::ports
