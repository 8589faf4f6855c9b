#include "egress/engine.h"
#include "egress/http_body.h"
#include "egress/http_rewrite.h"
#include "egress/sessions.h"

namespace odh::egress {
namespace {

using Kind = Failure::Kind;

/// One request and its response.
class Exchange {
 public:
  Exchange(Relay& relay, Stream& client, const Route& route, const HttpHead& request)
      : relay_(relay), client_(client), server_(*route.stream), route_(route), request_(request) {}

  /// Returns whether the client may send another request.
  Task<bool> run(std::string head) {
    co_await server_.write(std::move(head));
    // Both at once: a server may answer before the body, or say "100 Continue" to ask for it.
    Task<> upload = move_body(relay_, request_, client_, server_);
    Task<HttpHead> answer = final_response();
    co_await Either(upload, answer);
    if (upload.done() && !upload.succeeded()) stop_upload(upload);
    const HttpHead response = co_await answer;

    if (response.status == 101) {
      if (!request_.upgrade)
        throw Failure(Kind::unreachable, "the server switched protocols unasked");
      co_await upload;
      co_await client_.write(forwarded_response(response, false));
      co_await relay_.join(client_, server_);
      co_return false;
    }
    const bool keep_alive = request_.keep_alive && response.keep_alive && upload.succeeded();
    co_await client_.write(forwarded_response(response, keep_alive));
    Task<> download = move_body(relay_, response, server_, client_);
    co_await download.finished();
    co_return keep_alive&& download.succeeded();
  }

 private:
  /// A malformed body is the client's fault. After any other failure the server may still answer.
  void stop_upload(Task<>& upload) const {
    try {
      upload.await_resume();
    } catch (const Failure&) {
      throw;
    } catch (const Error&) {
      server_.end_writing();
    }
  }

  Task<HttpHead> final_response() {
    for (;;) {
      std::string text;
      try {
        text = co_await server_.read_through(kEndOfHead, kMaxHeadBytes);
      } catch (const Error& error) {
        // A server may close an idle connection just as we use it. Clients retry on a bare close.
        if (route_.reused && server_.buffered().empty()) throw;
        throw Failure(Kind::unreachable,
                      "no response from " + route_.target.text() + ": " + error.what());
      }
      HttpHead response = parse_response_head(text, request_.method);
      if (route_.upstream && response.status == 407) throw upstream_failure(response.status);
      if (response.status >= 200 || response.status == 101) co_return response;
      co_await client_.write(forwarded_response(response, true));
    }
  }

  Relay& relay_;
  Stream& client_;
  Stream& server_;
  const Route& route_;
  const HttpHead& request_;
};

}  // namespace

Task<> serve_http(Router& router, Stream& client) {
  Engine& engine = router.engine();
  const Failure late(Kind::too_slow, "the request did not arrive in time");
  const Error idle("the connection was idle");
  Route route;
  for (bool keep_alive = true; keep_alive;) {
    if (client.buffered().empty()) {
      co_await within(engine.loop, engine.options.idle_ms, client.fill(), idle);
    }
    const std::string head = co_await within(engine.loop, engine.options.handshake_ms,
                                             client.read_through(kEndOfHead, kMaxHeadBytes), late);
    const HttpHead request = parse_request_head(head);
    const RequestUrl url = url_of(request);
    if (request.method == "CONNECT") {
      route.stream.reset();
      const StreamPtr server = co_await router.tunnel(url.target);
      co_await client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      co_await engine.relay.join(client, *server);
      break;
    }
    route = co_await router.route(url.target, std::move(route));
    Exchange exchange(engine.relay, client, route, request);
    keep_alive = co_await exchange.run(forwarded_request(request, url, route.upstream));
  }
}

}  // namespace odh::egress
