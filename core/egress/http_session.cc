#include "egress/engine.h"
#include "egress/http_exchange.h"
#include "egress/http_rewrite.h"
#include "egress/sessions.h"

namespace odh::egress {
namespace {

using Kind = Failure::Kind;

HttpServer server_on(const Route& route) {
  return {*route.stream, route.target.text(), route.reused, [&route](const HttpHead& response) {
            if (route.upstream && response.status == 407) throw upstream_failure(response.status);
          }};
}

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
    const HttpServer server = server_on(route);
    keep_alive = co_await exchange(engine.relay, client, request,
                                   forwarded_request(request, url, route.upstream), server);
  }
}

}  // namespace odh::egress
