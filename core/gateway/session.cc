#include "gateway/session.h"

#include <cerrno>

#include "access/rules.h"
#include "base/clock.h"
#include "base/socket.h"
#include "egress/http_exchange.h"
#include "egress/http_rewrite.h"
#include "gateway/replies.h"

namespace odh::gateway {
namespace {

using egress::Stream;

constexpr int kIdleMs = 30'000;

class Session {
 public:
  Session(Shared& shared, const std::string& environment, Stream& client)
      : shared_(shared), environment_(environment), client_(client), secrets_{"", shared.port} {}

  Task<> run() {
    co_await shared_.loop.yield();  // To the loop's own thread.
    std::string last_words;
    try {
      last_words = co_await take_requests();
    } catch (const http::Refusal& refusal) {
      last_words = refusal_reply(refusal, request_, secrets_);
    } catch (const egress::Failure& failure) {
      last_words =
          refusal_reply({static_cast<int>(failure.kind()), failure.what()}, request_, secrets_);
    }
    upstream_ = {};
    if (admitted_) {
      co_await client_.write(std::move(last_words));
      co_await client_.linger();
    } else {
      client_.say_last(last_words);  // A stranger is not waited for.
    }
  }

 private:
  /// Returns what is still to be said.
  Task<std::string> take_requests() {
    const Error idle("the connection was idle");
    for (bool keep_alive = true; keep_alive;) {
      const std::string head = co_await egress::within(
          shared_.loop, kIdleMs, client_.read_through(egress::kEndOfHead, egress::kMaxHeadBytes),
          idle);
      request_ = egress::parse_request_head(head);
      secrets_.token = shared_.current_token();
      refuse_foreigners(request_, environment_, secrets_);
      admitted_ = access::may_enter(environment_, field(request_, "cookie"), secrets_);
      if (request_.target.starts_with(kEntrance)) co_return enter();
      if (!admitted_) {
        throw http::Refusal(401,
                            "this browser is not signed in to this environment. Open its OpenCode "
                            "from the dashboard, which `odh open` leads to.");
      }
      if (request_.target == kWorkspace) {
        upstream_ = co_await shared_.upstreams.connect(environment_);
        co_return welcome_reply(environment_, upstream_.workspace, secrets_);
      }
      // An event stream may be silent for long, and must not outlast its reader.
      Task<bool> passing = pass_on();
      Task<> leaving = until_client_leaves();
      if (!request_.upgrade) co_await egress::Either(passing, leaving);
      if (!request_.upgrade && !passing.done()) break;
      keep_alive = co_await passing;
    }
    co_return "";
  }

  /// Who is signed in already may follow a spent link, as after going back in the history.
  std::string enter() const {
    if (request_.method != "GET") throw http::Refusal(400, "this link takes only GET");
    const auto path = shared_.codes.redeem(request_.target.substr(kEntrance.size()), environment_,
                                           secrets_, unix_time_ms());
    if (path || admitted_) return welcome_reply(environment_, path.value_or(kWorkspace), secrets_);
    throw http::Refusal(
        401, "this link works once, for a minute. Open OpenCode from the dashboard again.");
  }

  Task<bool> pass_on() {
    const bool reused = upstream_.stream && upstream_.stream->is_quiet();
    if (!reused) {
      upstream_ = {};
      upstream_ = co_await shared_.upstreams.connect(environment_);
    }
    const HttpHead request = for_container(request_, upstream_.authorization);
    // OpenCode compares Host with Origin, so it must be the browser's.
    const egress::RequestUrl url{
        egress::Target::parse(field(request, "host"), shared_.port).value(), request.target};
    const egress::HttpServer server{*upstream_.stream, "OpenCode", reused, make_harmless};
    std::string head = egress::forwarded_request(request, url, std::nullopt);
    co_return co_await egress::exchange(shared_.relay, client_, request, std::move(head), server);
  }

  Task<> until_client_leaves() {
    for (;;) {
      const std::ptrdiff_t count = peek_byte(client_.fd());
      if (count == 0 || (count < 0 && errno != EAGAIN)) break;
      co_await client_.readable.wait();
    }
  }

  Shared& shared_;
  const std::string& environment_;
  Stream& client_;
  access::Secrets secrets_;
  HttpHead request_;
  bool admitted_ = false;
  Upstream upstream_;
};

}  // namespace

Task<> serve(Shared& shared, std::string environment, Fd socket, std::string received) {
  Stream client(shared.loop, std::move(socket), std::move(received));
  Session session(shared, environment, client);
  co_await while_connected(client, session.run());
}

}  // namespace odh::gateway
