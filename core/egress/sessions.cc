#include "egress/sessions.h"

#include "egress/engine.h"
#include "egress/http_rewrite.h"

namespace odh::egress {

Task<> serve_proxy_client(Router& router, Stream& client) {
  const Failure late(Failure::Kind::too_slow, "no request arrived in time");
  std::string last_words;
  try {
    co_await within(client.loop(), router.engine().options.handshake_ms, client.fill(), late);
    if (client.buffered().starts_with('\5')) {
      co_await serve_socks(router, client);
    } else if (!client.buffered().empty()) {
      co_await serve_http(router, client);
    }
  } catch (const Failure& failure) {
    last_words = failure_response(failure);
  }
  co_await client.write(last_words);
  co_await client.linger();
}

Task<> serve_host_port_client(Router& router, Stream& client, std::uint16_t port) {
  const StreamPtr server = co_await router.to_host_port(port);
  co_await router.engine().relay.join(client, *server);
}

}  // namespace odh::egress
